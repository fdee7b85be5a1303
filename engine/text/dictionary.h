#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tabboost {

// Dictionary encoding of one column's strings, with new entries reported per batch. Indexing a column of
// unique ids would take as much memory as the file, so the hash table grows only as strings repeat. A string
// that was not indexed gets a new code at each occurrence.
class Dictionary {
 public:
  uint32_t internText(std::string_view text);

  // The concatenated strings added since startBatch(), and their end offsets among all strings so far.
  std::span<const char> getNewBytes() const { return {newBytes_.data(), totalBytes_ - batchStart_}; }
  std::span<const uint32_t> getNewEndOffsets() const { return newEndOffsets_; }
  void startBatch();

 private:
  struct Bucket {
    uint32_t hash = 0;
    uint32_t code = 0;
    // The low 32 hash bits for a string of up to 8 bytes, else its offset in `storedBytes_`.
    uint32_t hashOrOffset = 0;
    // Strings are never empty, so 0 marks an empty bucket.
    uint32_t length : 31 = 0;
    uint32_t isRepeated : 1 = 0;
  };

  void rehash();

  std::vector<Bucket> buckets_;
  std::vector<char> storedBytes_;
  size_t entryCount_ = 0;
  size_t repeatedEntryCount_ = 0;
  std::vector<char> newBytes_;
  std::vector<uint32_t> newEndOffsets_;
  uint32_t nextCode_ = 0;
  uint32_t totalBytes_ = 0;
  uint32_t batchStart_ = 0;
};

}  // namespace tabboost
