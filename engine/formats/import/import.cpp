#include "formats/import/import.h"

#include <stdexcept>

#include "base/model_error.h"
#include "formats/import/importers.h"
#include "formats/json_scanner.h"
#include "formats/model_file.h"
#include "formats/text_utils.h"

namespace tabboost {
namespace {

// A few bytes of UBJSON can declare a huge or deeply nested value. This SAX pass limits the depth, and the
// number of values to the file's size in bytes, before the document is allocated.
class UbjsonLimitChecker : public Json::json_sax_t {
 public:
  explicit UbjsonLimitChecker(size_t fileSize) : remainingValues_(fileSize) {}

  bool null() override { return countValue(); }
  bool boolean(bool) override { return countValue(); }
  bool number_integer(int64_t) override { return countValue(); }
  bool number_unsigned(uint64_t) override { return countValue(); }
  bool number_float(double, const std::string&) override { return countValue(); }
  bool string(std::string&) override { return countValue(); }
  bool binary(Json::binary_t&) override { return countValue(); }
  bool key(std::string&) override { return true; }
  bool start_object(size_t) override { return countValue() && ++depth_ <= kMaxJsonDepth; }
  bool start_array(size_t size) override {
    return (size == SIZE_MAX || size <= remainingValues_) && start_object(size);
  }
  bool end_object() override { return depth_-- > 0; }
  bool end_array() override { return end_object(); }
  bool parse_error(size_t, const std::string&, const Json::exception&) override { return false; }

 private:
  bool countValue() { return remainingValues_-- > 0; }

  size_t remainingValues_;
  size_t depth_ = 0;
};

// In UBJSON, '{' is followed by the type marker of the first key's length, or by a container parameter.
bool isUbjson(std::string_view file) {
  return file.size() > 1 && file[0] == '{' &&
         std::string_view("LlIiU$#").find(file[1]) != std::string_view::npos;
}

Json parseUbjson(std::string_view file) {
  UbjsonLimitChecker checker(file.size());
  checkModel(Json::sax_parse(file, &checker, Json::input_format_t::ubjson),
             "the UBJSON is truncated or malformed");
  return Json::from_ubjson(file);
}

// Also accepts the NaN and Infinity that XGBoost writes, as null and 1e300.
Json parseLenientJson(std::string_view file) {
  std::string strictText;
  size_t copiedSize = 0;
  bool isInString = false;
  for (size_t offset = 0; offset < file.size(); offset++) {
    if (file[offset] == '"') isInString = !isInString;
    if (file[offset] == '\\') offset++;
    if (isInString || offset >= file.size() || (file[offset] != 'N' && file[offset] != 'I')) continue;
    const bool isNan = file.substr(offset).starts_with("NaN");
    if (!isNan && !file.substr(offset).starts_with("Infinity")) continue;
    strictText.append(file.substr(copiedSize, offset - copiedSize)).append(isNan ? "null" : "1e300");
    copiedSize = offset + (isNan ? 3 : 8);
  }
  return Json::parse(copiedSize == 0 ? file : strictText.append(file.substr(copiedSize)));
}

Model importDetectedFormat(std::string_view file) {
  if (isUbjson(file)) return importXgboost(parseUbjson(file));
  const std::string_view text = stripWhitespace(file);
  if (text.starts_with("tree\n") || text.starts_with("tree\r\n")) return importLightGbm(text);
  if (text.starts_with('{')) {
    const std::vector<JsonMember> members = scanJsonObject(text);
    if (!findMemberText(members, "learner").empty()) return importXgboost(parseLenientJson(text));
    if (!findMemberText(members, "features_info").empty()) return importCatBoost(parseLenientJson(text));
    if (!findMemberText(members, "format").empty()) return loadModel(text);
  }
  throwError(ErrorCode::InvalidModel,
             text.empty() ? "The model file is empty." : "The model file's format is not recognized.",
             " The supported formats are tabboost's JSON, and the output of save_model in LightGBM (text), "
             "XGBoost (.json or .ubj) and CatBoost (format='json').");
}

}  // namespace

Model importModel(std::string_view file) {
  try {
    return importDetectedFormat(file);
  } catch (const Json::exception& error) {
    // The message starts with the exception's id, and can contain arbitrary bytes from the file.
    const std::string_view message = error.what();
    const std::string quoted = quoteForMessage(message.substr(message.find(' ') + 1));
    throwInvalidModel(quoted.substr(1, quoted.size() - 2));
  } catch (const std::out_of_range&) {
    throwInvalidModel("an array has too few elements");
  }
}

}  // namespace tabboost
