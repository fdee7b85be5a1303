#include "formats/metadata_json.h"

#include <cmath>
#include <cstdint>

#include "formats/json.h"

namespace tabboost {
namespace {

// The order of metrics is significant, so this file also parses with OrderedJson.
OrderedJson parseLeniently(std::string_view text) {
  return OrderedJson::parse(text, nullptr, /*allow_exceptions=*/false);
}

OrderedJson writeMetrics(std::span<const MetricValue> metrics) {
  OrderedJson object = OrderedJson::object();
  for (const auto& [name, value] : metrics) object[name] = toJsonNumber(value);
  return object;
}

OrderedJson writeHistory(std::span<const RoundReport> history) {
  OrderedJson entries = OrderedJson::array();
  for (const RoundReport& report : history) {
    OrderedJson& entry = entries.emplace_back();
    entry["round"] = report.round;
    entry["train"] = writeMetrics(report.train);
    entry["validation"] = writeMetrics(report.validation);
  }
  return entries;
}

OrderedJson writeLeaderboard(std::span<const TrialRecord> trials) {
  OrderedJson entries = OrderedJson::array();
  for (const TrialRecord& trial : trials) {
    OrderedJson& entry = entries.emplace_back();
    entry["trial"] = trial.trial;
    entry["options"] = parseLeniently(trial.optionsJson);
    entry["metric"] = trial.metric;
    entry["score"] = trial.score;
    entry["rounds"] = trial.rounds;
    entry["status"] = trial.status;
    entry["weight"] = trial.weight;
  }
  return entries;
}

// Returns null, which iterates as an empty range, unless `object` has a member `name` of that type.
const OrderedJson& getTypedMember(const OrderedJson& object, const char* name, OrderedJson::value_t type) {
  static const OrderedJson kNull;
  const auto member = object.find(name);
  return member != object.end() && member->type() == type ? *member : kNull;
}

double toNumber(const OrderedJson& value) { return value.is_number() ? value.get<double>() : NAN; }

double readNumberMember(const OrderedJson& object, const char* name) {
  return object.contains(name) ? toNumber(object[name]) : NAN;
}

size_t readCountMember(const OrderedJson& object, const char* name) {
  const double count = readNumberMember(object, name);
  return count >= 0 && count <= UINT32_MAX ? static_cast<size_t>(count) : 0;
}

std::string readStringMember(const OrderedJson& object, const char* name) {
  const OrderedJson& member = getTypedMember(object, name, OrderedJson::value_t::string);
  return member.is_null() ? "" : member.get_ref<const std::string&>();
}

std::string readObjectJson(const OrderedJson& object, const char* name) {
  const OrderedJson& member = getTypedMember(object, name, OrderedJson::value_t::object);
  return member.is_null() ? "{}" : dumpJson(member);
}

std::vector<MetricValue> readMetrics(const OrderedJson& object, const char* name) {
  std::vector<MetricValue> metrics;
  for (const auto& metric : getTypedMember(object, name, OrderedJson::value_t::object).items())
    metrics.push_back({metric.key(), toNumber(metric.value())});
  return metrics;
}

TrialRecord readTrial(const OrderedJson& entry) {
  return {.trial = readCountMember(entry, "trial"),
          .optionsJson = readObjectJson(entry, "options"),
          .metric = readStringMember(entry, "metric"),
          .score = readNumberMember(entry, "score"),
          .rounds = readCountMember(entry, "rounds"),
          .status = readStringMember(entry, "status"),
          .weight = readNumberMember(entry, "weight")};
}

}  // namespace

std::string serializeMetadata(const ModelMetadata& metadata) {
  OrderedJson details;
  details["params"] = parseLeniently(metadata.paramsJson);
  details["bestRound"] = metadata.bestRound;
  if (metadata.score) {
    details["score"]["kind"] = metadata.score->kind;
    details["score"]["metrics"] = writeMetrics(metadata.score->metrics);
  }
  if (!metadata.probabilityBins.empty()) details["probabilityBins"] = metadata.probabilityBins;
  details["notes"] = metadata.notes;
  if (!metadata.leaderboard.empty()) details["leaderboard"] = writeLeaderboard(metadata.leaderboard);
  details["history"] = writeHistory(metadata.history);
  return dumpJson(details);
}

std::string serializeLeaderboard(std::span<const TrialRecord> trials) {
  return dumpJson(writeLeaderboard(trials));
}

ModelMetadata parseMetadata(std::string_view details) {
  const OrderedJson root = parseLeniently(details);
  ModelMetadata metadata{.paramsJson = readObjectJson(root, "params"),
                         .bestRound = readCountMember(root, "bestRound")};
  if (const OrderedJson& score = getTypedMember(root, "score", OrderedJson::value_t::object);
      !score.is_null())
    metadata.score = {readStringMember(score, "kind"), readMetrics(score, "metrics")};
  for (const OrderedJson& bin : getTypedMember(root, "probabilityBins", OrderedJson::value_t::array)) {
    if (bin.is_array() && bin.size() == 3)
      metadata.probabilityBins.push_back({toNumber(bin[0]), toNumber(bin[1]), toNumber(bin[2])});
  }
  for (const OrderedJson& note : getTypedMember(root, "notes", OrderedJson::value_t::array)) {
    if (note.is_string()) metadata.notes.push_back(note.get_ref<const std::string&>());
  }
  for (const OrderedJson& entry : getTypedMember(root, "leaderboard", OrderedJson::value_t::array))
    metadata.leaderboard.push_back(readTrial(entry));
  for (const OrderedJson& entry : getTypedMember(root, "history", OrderedJson::value_t::array)) {
    if (const size_t round = readCountMember(entry, "round"); round > 0)
      metadata.history.push_back({round, readMetrics(entry, "train"), readMetrics(entry, "validation")});
  }
  return metadata;
}

double getNumericParam(std::string_view paramsJson, const char* name) {
  return readNumberMember(parseLeniently(paramsJson), name);
}

bool hasParam(std::string_view paramsJson, const char* name) {
  return parseLeniently(paramsJson).contains(name);
}

std::string mergeParams(std::string_view paramsJson, std::string_view overridesJson) {
  OrderedJson params = parseLeniently(paramsJson);
  params.update(parseLeniently(overridesJson));
  return dumpJson(params);
}

}  // namespace tabboost
