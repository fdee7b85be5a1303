#include "formats/model_file.h"

#include <algorithm>
#include <array>

#include "base/model_error.h"
#include "formats/base64.h"
#include "formats/data_spec_json.h"
#include "formats/json_scanner.h"
#include "model/serialization.h"

namespace tabboost {
namespace {

constexpr std::array<std::string_view, 10> kModelFileMembers{
    "format", "version", "summary", "offset", "task", "targets", "classes", "columns", "details", "trees"};
constexpr size_t kHeaderMemberCount = 8;

void checkFormatVersion(const Json& header) {
  const Json& format = getJsonMember(header, "format");
  if (format != "tabboost")
    throwError(ErrorCode::InvalidModel, "This is not a tabboost model file: \"format\" is not \"tabboost\".");
  const uint32_t version = parseJsonIndex(getJsonMember(header, "version"), UINT32_MAX, "version");
  checkModel(version > 0, "\"version\" is 0");
  if (version > kModelFileVersion) {
    throwError(ErrorCode::InvalidModel, "The model file has format version ", version,
               ", and this release reads up to ", kModelFileVersion, ". Open it with a newer tabboost.");
  }
}

OrderedJson serializeSummary(const Model& model) {
  const ModelSummary summary = model.getSummary();
  OrderedJson object;
  object["link"] = getLinkName(model.outputStage.link);
  object["outputs"] = summary.outputCount;
  object["rounds"] = summary.roundCount;
  object["trees"] = summary.treeCount;
  object["layers"] = summary.layerCount;
  return object;
}

std::string serializeHeader(const Model& model) {
  OrderedJson header;
  header["format"] = "tabboost";
  header["version"] = kModelFileVersion;
  header["summary"] = serializeSummary(model);
  header["offset"] = model.outputStage.offsetColumn;
  return dumpWithDataSpec(model.dataSpec, std::move(header));
}

Json parseHeaderMembers(const std::vector<JsonMember>& members) {
  Json header;
  for (const std::string_view name : std::span(kModelFileMembers).first(kHeaderMemberCount)) {
    if (const std::string_view text = findMemberText(members, name); !text.empty())
      header[name] = parseJsonText(text, name);
  }
  return header;
}

void decodeTrees(const std::vector<JsonMember>& members, Model& model) {
  const std::string_view trees = findMemberText(members, "trees");
  checkModel(trees.size() >= 2 && trees.starts_with('"') && trees.ends_with('"'),
             "\"trees\" is missing or is not a string");
  deserializeModel(decodeBase64(trees.substr(1, trees.size() - 2)), model);
  validateModel(model);
}

bool hasCanonicalLayout(std::string_view file, const std::vector<JsonMember>& members) {
  if (!std::ranges::equal(members, kModelFileMembers, {}, &JsonMember::name)) return false;
  // Each member after the header starts a line.
  size_t lineEnd = 0;
  for (const JsonMember& member : std::span(members).subspan(kHeaderMemberCount)) {
    lineEnd = file.find('\n', lineEnd + 1);
    if (lineEnd != static_cast<size_t>(member.name.data() - file.data()) - 2) return false;
  }
  return true;
}

}  // namespace

std::string saveModel(const Model& model) {
  std::string details = model.details;
  std::erase_if(details, [](char character) { return character == '\n' || character == '\r'; });
  const std::string body = serializeModel(model);

  // The last two lines extend the header's object: `details` is already JSON, and base64 needs no escaping.
  std::string file = serializeHeader(model);
  file.pop_back();
  file.reserve(file.size() + details.size() + body.size() / 3 * 4 + 32);
  file.append(",\n\"details\":").append(details).append(",\n\"trees\":\"");
  appendBase64(file, body);
  file += "\"}\n";
  return file;
}

Model loadModel(std::string_view file) {
  const std::vector<JsonMember> members = scanJsonObject(file);
  const Json header = parseHeaderMembers(members);
  checkFormatVersion(header);
  Model model;
  model.dataSpec = parseDataSpec(header);
  model.outputStage.offsetColumn = parseJsonString(getJsonMember(header, "offset"), "offset");
  model.details = findMemberText(members, "details");
  parseJsonObject(parseJsonText(model.details, "details"), "details");
  decodeTrees(members, model);
  return model;
}

bool loadTrees(std::string_view file, Model& model) {
  const std::vector<JsonMember> members = scanJsonObject(file);
  if (!hasCanonicalLayout(file, members)) return false;
  decodeTrees(members, model);
  return findMemberText(members, "summary") == dumpJson(serializeSummary(model));
}

}  // namespace tabboost
