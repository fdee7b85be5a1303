#include "api/options.h"
#include "api/training_session.h"
#include "wasm/metrics_converter.h"

namespace tabboost::wasm {

template <>
struct Converter<TargetScale> : EnumConverter<TargetScale, api::kTargetScaleNames> {};

EMSCRIPTEN_BINDINGS(training) {
  bindFunction<&api::describeOptions>("describeOptions()");
  bindFunction<&api::validateOptions>("validateOptions(optionsJson)");

  bindEnum<TargetScale>();
  bindStruct<RowSplit>("RowSplit")
      .field("train", &RowSplit::trainRows)
      .field("test", &RowSplit::validationRows);
  bindStruct<api::LeakReport>("LeakReport")
      .field("column", &api::LeakReport::column)
      .field("message", &api::LeakReport::message);
  bindHandle<api::TrainingData>("TrainingData");
  bindFunction<&construct<api::TrainingData, DataSpec&&, Table&&, MetaInfo&&>>(
      "createTrainingData(dataSpec, table, metaInfo)");
  bindFunction<&api::TrainingData::setValidationData>("setValidationData(data, table, metaInfo)");
  bindFunction<&api::TrainingData::setInitModel>("setInitModel(data, model, details)");
  bindFunction<&api::TrainingData::splitRows>("splitRows(data, testFraction, seed, autoGroup)");
  bindFunction<&api::TrainingData::findLeaks>("findLeaks(data)");
  bindFunction<&api::TrainingData::inferTargetScale>("inferTargetScale(data)");

  bindStruct<api::TuningOptions>("TuningOptions")
      .field("searchSpaceJson", &api::TuningOptions::searchSpaceJson)
      .field("trialCount", &api::TuningOptions::trialCount)
      .field("ensemble", &api::TuningOptions::ensemble);
  bindStruct<api::DataProvenance>("DataProvenance")
      .field("paramsJson", &api::DataProvenance::paramsJson)
      .field("notes", &api::DataProvenance::notes)
      .field("offsetColumn", &api::DataProvenance::offsetColumn)
      .field("sourceRows", &api::DataProvenance::sourceRows);
  bindStruct<api::SessionOptions>("SessionOptions")
      .field("optionsJson", &api::SessionOptions::optionsJson)
      .field("foldCount", &api::SessionOptions::foldCount)
      .field("tuning", &api::SessionOptions::tuning)
      .field("elapsedSeconds", &api::SessionOptions::elapsedSeconds)
      .field("provenance", &api::SessionOptions::provenance);
  bindStruct<RoundReport>("RoundReport")
      .field("round", &RoundReport::round)
      .field("train", &RoundReport::train)
      .field("validation", &RoundReport::validation);
  bindStruct<api::CustomMetricValue>("CustomMetricValue")
      .field("name", &api::CustomMetricValue::name)
      .field("train", &api::CustomMetricValue::train)
      .field("validation", &api::CustomMetricValue::validation)
      .field("controlsEarlyStopping", &api::CustomMetricValue::controlsEarlyStopping)
      .field("isHigherBetter", &api::CustomMetricValue::isHigherBetter);
  bindHandle<api::TrainingSession, emscripten::base<api::SteppedComputation>>("TrainingSession");
  bindFunction<&construct<api::TrainingSession, api::TrainingData&&, const api::SessionOptions&>>(
      "createTrainingSession(data, options)");
  bindFunction<&api::TrainingSession::requestStop>("requestStop(session)");
  bindFunction<&api::TrainingSession::getProgress>("getProgress(session)");
  bindFunction<&api::TrainingSession::getRoundCount>("getRoundCount(session)");
  bindFunction<&api::TrainingSession::getRounds>("getRounds(session, beginIndex)");
  bindFunction<&api::TrainingSession::getMaxRound>("getMaxRound(session)");
  bindFunction<&api::TrainingSession::getTrialCount>("getTrialCount(session)");
  bindFunction<&api::TrainingSession::getLeaderboardJson>("getLeaderboardJson(session)");
  bindFunction<&api::TrainingSession::getCustomLossRows>("getCustomLossRows(session)");
  bindFunction<&api::TrainingSession::setCustomGradients>("setCustomGradients(session, gradients, hessians)");
  bindFunction<&api::TrainingSession::getCustomMetricRows>("getCustomMetricRows(session, isValidation)");
  bindFunction<&api::TrainingSession::recordCustomMetric>("recordCustomMetric(session, metric)");
  bindFunction<&api::TrainingSession::finishTraining>("finishTraining(session)");
  bindFunction<&api::TrainingSession::finishCrossValidation>("finishCrossValidation(session)");
}

}  // namespace tabboost::wasm
