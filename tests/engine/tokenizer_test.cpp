#include "text/tokenizer.h"

#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <random>
#include <string>
#include <vector>

#include "text/dictionary.h"
#include "text/plain_date.h"
#include "text/plain_number.h"

using namespace tabboost;

namespace {

using Records = std::vector<std::vector<std::string>>;

struct TokenizedText {
  Records records;
  std::vector<uint32_t> lines;
  ScanStatus finalStatus = ScanStatus::End;
  bool operator==(const TokenizedText&) const = default;
};

TokenizedText tokenizeText(std::string_view text, size_t chunkSize) {
  Tokenizer tokenizer(',');
  TokenizedText result;
  while ((result.finalStatus = tokenizer.readRecord()) <= ScanStatus::NeedsInput) {
    if (result.finalStatus == ScanStatus::NeedsInput) {
      const std::string_view chunk = text.substr(0, chunkSize);
      std::ranges::copy(chunk, tokenizer.reserveInput(chunk.size()).begin());
      text.remove_prefix(chunk.size());
      if (chunk.empty()) tokenizer.closeInput();
      continue;
    }
    result.lines.push_back(tokenizer.getLineNumber());
    result.records.push_back(tokenizer.getUnescapedCells());
  }
  return result;
}

std::string makeRandomText(std::mt19937& random, std::string_view alphabet, size_t maxLength) {
  std::string text(random() % (maxLength + 1), ' ');
  for (char& byte : text) byte = alphabet[random() % alphabet.size()];
  return text;
}

}  // namespace

TEST_CASE("CSV cells round-trip for any chunk size", "[text]") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    Records records(1 + random() % 5, std::vector<std::string>(2 + random() % 3));
    std::string text;
    for (auto& record : records) {
      for (std::string& cell : record) {
        cell = makeRandomText(random, "aaaaaaaab ,\"\r\n", 20);
        const std::string quote =
            cell.find_first_of(",\"\r\n") != std::string::npos || random() % 2 == 0 ? "\"" : "";
        text += quote;
        for (const char byte : cell) text.append(byte == '"' ? 2 : 1, byte);
        text += quote + (&cell == &record.back() ? std::array{"\n", "\r\n", "\r"}[random() % 3] : ",");
      }
    }
    REQUIRE(tokenizeText(text, 1 + random() % 40).records == records);
  }
}

TEST_CASE("tokenizing byte by byte equals tokenizing in one chunk", "[text]") {
  std::mt19937 random(2);
  for (int trial = 0; trial < 20'000; ++trial) {
    const std::string text = makeRandomText(random, "a ,,\"\"\r\n", 14);
    CAPTURE(text);
    REQUIRE(tokenizeText(text, 1) == tokenizeText(text, 100));
  }
}

TEST_CASE("line numbers include line breaks inside quotes", "[text]") {
  CHECK(tokenizeText("a\r\n\"b\r\nc\rd\"\n\ne", 3).lines == std::vector<uint32_t>{1, 2, 5, 6});
}

TEST_CASE("plain numbers equal strtod, and their type tag records the decimal count", "[text]") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> exponent(-6, 14);
  std::array<char, 64> text{};
  for (int trial = 0; trial < 50'000; ++trial) {
    const int decimals = static_cast<int>(random() % 20);
    std::snprintf(text.data(), text.size(), "%.*f", decimals,
                  (trial % 2 == 0 ? 1 : -1) * std::pow(10, exponent(random)));
    const PlainNumber number = parsePlainNumber(text.data());
    REQUIRE(number.value == std::strtod(text.data(), nullptr));
    REQUIRE(number.typeTag == decimals);
  }
  CHECK(parsePlainNumber("-1,25").value == -1.25);
  CHECK(parsePlainNumber("-1,25").typeTag == kDecimalCommaTag + 2);
  for (const char* unsupported :
       {"007", "+5", "12E3", "1.", "-", ".", "1,234.5", "1e", "1.5e+", "1234567890123456"}) {
    CHECK(parsePlainNumber(unsupported).typeTag == kTextTag);
  }
}

TEST_CASE("plain dates equal the C library's", "[text]") {
  std::array<char, 32> text{};
  for (std::time_t time = -3'000'000'000; time < 5'000'000'000; time += 1'234'567) {
    std::strftime(text.data(), text.size(), "%Y-%m-%d %H:%M:%S", std::gmtime(&time));
    REQUIRE(parsePlainDate(text.data()) == 1000.0 * static_cast<double>(time));
  }
  for (const char* unsupported :
       {"2023-02-29", "2023-13-01", "2023-01-01 24:00:00", "2023-01-01T10:00", "20x3-01-01", "2023-01-01Z"}) {
    CHECK_FALSE(parsePlainDate(unsupported));
  }
}

TEST_CASE("dictionary codes decode to their strings", "[text]") {
  Dictionary dictionary;
  std::vector<std::string> texts;
  std::mt19937 random(4);
  size_t end = 0;
  for (int cell = 0; cell < 300'000; ++cell) {
    const unsigned value = random() % 30'000;
    const std::string text = std::string(value % 19, 'x') + std::to_string(value);
    dictionary.startBatch();
    const uint32_t code = dictionary.internText(text);
    if (!dictionary.getNewEndOffsets().empty()) {
      texts.emplace_back(dictionary.getNewBytes().begin(), dictionary.getNewBytes().end());
      REQUIRE(dictionary.getNewEndOffsets()[0] == (end += text.size()));
    }
    REQUIRE(texts.at(code) == text);
  }
  CHECK(texts.size() < 33'000);
}
