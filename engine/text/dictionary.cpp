#include "text/dictionary.h"

#include <algorithm>
#include <cstring>

#include "base/simd.h"

namespace tabboost {
namespace {

constexpr size_t kBaseEntryLimit = 8'000;
constexpr size_t kEntriesPerRepeat = 16;
constexpr size_t kMaxEntries = 2'000'000;
constexpr size_t kMaxStoredBytes = 64'000'000;

template <class Word>
Word loadWord(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

// Calls `visitor` with loaders of possibly overlapping words that cover all bytes. Most cells are one or two
// words long, where std::hash and std::memcmp would dominate the run time.
template <class Visitor>
void forEachWord(size_t length, const Visitor& visitor) {
  if (length >= 8) {
    for (size_t index = 0; index + 8 < length; index += 8)
      visitor([index](const char* text) { return loadWord<uint64_t>(text + index); });
    visitor([length](const char* text) { return loadWord<uint64_t>(text + length - 8); });
  } else if (length >= 4) {
    visitor([length](const char* text) {
      return uint64_t{loadWord<uint32_t>(text)} << 32U | loadWord<uint32_t>(text + length - 4);
    });
  } else {
    visitor([length](const char* text) {
      return uint64_t{loadWord<uint8_t>(text)} << 16U | uint64_t{loadWord<uint8_t>(text + length / 2)} << 8U |
             loadWord<uint8_t>(text + length - 1);
    });
  }
}

// Each step is a bijection, so strings of equal length up to 8 bytes never collide.
uint64_t computeHash(std::string_view text) {
  constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  uint64_t hash = text.size();
  forEachWord(text.size(), [&](const auto& word) {
    hash = (hash ^ word(text.data())) * kGoldenRatio;
    hash ^= hash >> 32U;
  });
  return hash * kGoldenRatio;
}

bool startsWith(const char* bytes, std::string_view text) {
  uint64_t difference = 0;
  forEachWord(text.size(), [&](const auto& word) { difference |= word(bytes) ^ word(text.data()); });
  return difference == 0;
}

// A variable-length memcpy calls out of Wasm, which costs more than copying a short cell.
void appendText(std::vector<char>& bytes, size_t usedBytes, std::string_view text) {
  if (bytes.size() < usedBytes + text.size()) bytes.resize(2 * (usedBytes + text.size()));
  char* const out = bytes.data() + usedBytes;
  if (text.size() < 8) {
    std::ranges::copy(text, out);
    return;
  }
  for (size_t index = 0; index < text.size(); index += 8) {
    const size_t start = std::min(index, text.size() - 8);
    std::memcpy(out + start, text.data() + start, 8);
  }
}

}  // namespace

TABBOOST_KERNEL uint32_t Dictionary::internText(std::string_view text) {
  if (2 * entryCount_ >= buckets_.size()) rehash();
  const uint64_t fullHash = computeHash(text);
  const auto hash = static_cast<uint32_t>(fullHash >> 32U);
  const auto lowHash = static_cast<uint32_t>(fullHash);
  const bool isWord = text.size() <= sizeof fullHash;
  const size_t mask = buckets_.size() - 1;
  size_t index = hash & mask;
  for (; buckets_[index].length != 0; index = (index + 1) & mask) {
    Bucket& bucket = buckets_[index];
    if (bucket.hash != hash || bucket.length != text.size()) continue;
    if (isWord ? bucket.hashOrOffset != lowHash : !startsWith(&storedBytes_[bucket.hashOrOffset], text))
      continue;
    repeatedEntryCount_ += 1 - bucket.isRepeated;
    bucket.isRepeated = 1;
    return bucket.code;
  }

  const auto length = static_cast<uint32_t>(text.size());
  const size_t entryLimit = std::min(kMaxEntries, kBaseEntryLimit + kEntriesPerRepeat * repeatedEntryCount_);
  if (entryCount_ < entryLimit && storedBytes_.size() < kMaxStoredBytes) {
    buckets_[index] = {hash, nextCode_, isWord ? lowHash : static_cast<uint32_t>(storedBytes_.size()),
                       length};
    if (!isWord) storedBytes_.insert(storedBytes_.end(), text.begin(), text.end());
    ++entryCount_;
  }
  appendText(newBytes_, totalBytes_ - batchStart_, text);
  totalBytes_ += length;
  newEndOffsets_.push_back(totalBytes_);
  return nextCode_++;
}

void Dictionary::rehash() {
  std::vector<Bucket> buckets(std::max<size_t>(8, 2 * buckets_.size()));
  const size_t mask = buckets.size() - 1;
  for (const Bucket& bucket : buckets_) {
    if (bucket.length == 0) continue;
    size_t index = bucket.hash & mask;
    while (buckets[index].length != 0) index = (index + 1) & mask;
    buckets[index] = bucket;
  }
  buckets_.swap(buckets);
}

void Dictionary::startBatch() {
  batchStart_ = totalBytes_;
  newEndOffsets_.clear();
}

}  // namespace tabboost
