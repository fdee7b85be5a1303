#include "api/training_session.h"

#include <cmath>

#include "api/threads.h"
#include "base/error.h"
#include "config/config_parser.h"
#include "config/config_writer.h"
#include "ensemble/row_subset.h"
#include "formats/metadata_json.h"
#include "training/training_job.h"

namespace tabboost::api {
namespace {

TrainingRequest createRequest(const SessionOptions& options) {
  const PresetNames presets = getBuiltinLearners().getPresetNames();
  TrainingRequest request{.config = parseTrainConfig(options.optionsJson, presets),
                          .elapsedSeconds = options.elapsedSeconds};
  if (options.foldCount && options.tuning)
    throwError(ErrorCode::IncompatibleOptions, "'foldCount' and 'tuning' are mutually exclusive.");
  if (options.foldCount) request.mode = CrossValidationRequest{*options.foldCount};
  if (const auto& tuning = options.tuning) {
    auto& search = request.mode.emplace<TuningRequest>();
    if (tuning->searchSpaceJson) search.space = parseSearchSpace(*tuning->searchSpaceJson, presets);
    if (tuning->trialCount) search.trialCount = *tuning->trialCount;
    search.ensemble = tuning->ensemble;
  }
  return request;
}

// Row numbers are 1-based, in the host's source data.
std::string describeClippedRows(const std::vector<uint32_t>& rows, const DataProvenance& provenance) {
  std::string rowNumbers;
  for (const uint32_t row : rows) {
    const uint32_t sourceRow = provenance.sourceRows ? provenance.sourceRows->at(row) : row;
    rowNumbers += concat(rowNumbers.empty() ? "" : ", ", sourceRow + 1);
  }
  return concat("The target in ", rows.size() > 1 ? "rows " : "row ", rowNumbers,
                " lies far beyond all the others, so training clips it to their range, unless the option "
                "clipOutliers is false. The score counts its true value.");
}

}  // namespace

TrainingSession::TrainingSession(TrainingData&& data, const SessionOptions& options)
    : provenance_(options.provenance),
      initHistory_(std::move(data.initHistory_)),
      initRoundCount_(data.set_.initModel ? data.set_.initModel->getSummary().roundCount : 0),
      job_(std::make_unique<TrainingJob>(createRequest(options), std::move(data.set_), getThreadPool())) {}

TrainingSession::~TrainingSession() = default;

bool TrainingSession::step() {
  if (isStopRequested_) return false;
  const bool hasMoreSteps = job_->step();
  for (const RoundReport& report : std::span(job_->getLearner().getHistory()).subspan(history_.size()))
    history_.emplace_back(report).round += initRoundCount_;
  return hasMoreSteps;
}

double TrainingSession::getProgress() const { return job_->getLearner().getProgress(); }

std::vector<RoundReport> TrainingSession::getRounds(size_t beginIndex) const {
  const auto rounds = std::span(history_).subspan(std::min(beginIndex, history_.size()));
  return {rounds.begin(), rounds.end()};
}

std::optional<uint32_t> TrainingSession::getMaxRound() const {
  if (job_->getPlannedRounds() == 0) return std::nullopt;
  return initRoundCount_ + job_->getPlannedRounds();
}

size_t TrainingSession::getTrialCount() const {
  return job_->getTuner() == nullptr ? 0 : job_->getTuner()->getResults().size();
}

std::vector<TrialRecord> TrainingSession::getLeaderboard() const {
  std::vector<TrialRecord> trials;
  for (const LeaderboardEntry& entry : job_->getLeaderboard()) {
    trials.push_back({entry.trial, toJson(entry.options), entry.metric, entry.score, entry.rounds,
                      std::string(getTrialStatusName(entry.status)), entry.weight});
  }
  return trials;
}

std::string TrainingSession::getLeaderboardJson() const { return serializeLeaderboard(getLeaderboard()); }

std::optional<ScoredRows> TrainingSession::getScoredRows(bool isValidation) {
  const CustomObjectiveBuffers* buffers = job_->getLearner().getCustomObjectiveBuffers();
  if (buffers == nullptr) return std::nullopt;
  const size_t beginRow = isValidation ? buffers->trainRowCount : 0;
  const size_t endRow = isValidation ? buffers->labels->rowCount : buffers->trainRowCount;
  if (beginRow == endRow) return std::nullopt;
  return createScoredRows(toRowMajor(buffers->scores, buffers->outputCount, beginRow, endRow),
                          *buffers->labels, beginRow, endRow);
}

std::optional<ScoredRows> TrainingSession::getCustomLossRows() {
  return isStopRequested_ ? std::nullopt : getScoredRows(/*isValidation=*/false);
}

void TrainingSession::setCustomGradients(const std::vector<float>& gradients,
                                         const std::vector<float>& hessians) {
  const CustomObjectiveBuffers* buffers = job_->getLearner().getCustomObjectiveBuffers();
  const size_t valueCount = buffers == nullptr ? 0 : buffers->trainRowCount * buffers->outputCount;
  if (gradients.size() != valueCount || hessians.size() != valueCount) {
    throwError(ErrorCode::InvalidOption, "'gradients' (", gradients.size(), " values) and 'hessians' (",
               hessians.size(), ") must each have ", valueCount, " values.");
  }
  for (size_t index = 0; index < valueCount; index++) {
    const size_t row = index / buffers->outputCount;
    const size_t output = index % buffers->outputCount;
    buffers->gradients[output][row] = gradients[index];
    buffers->hessians[output][row] = hessians[index];
  }
}

std::optional<ScoredRows> TrainingSession::getCustomMetricRows(bool isValidation) {
  std::optional<ScoredRows> rows = getScoredRows(isValidation);
  if (!rows) return rows;
  const MetaInfo& metaInfo = *job_->getLearner().getCustomObjectiveBuffers()->labels;
  applyLink(getLossTraits(job_->getLoss(), job_->getDataSpec(), metaInfo).link, rows->outputCount,
            rows->predictions.emplace(rows->scores));
  return rows;
}

void TrainingSession::recordCustomMetric(const CustomMetricValue& metric) {
  if (history_.empty()) return;
  job_->getLearner().recordCustomMetric(metric.name, metric.train, metric.validation.value_or(NAN),
                                        metric.controlsEarlyStopping, metric.isHigherBetter);
  setMetric(history_.back().train, {metric.name, metric.train});
  if (metric.validation) setMetric(history_.back().validation, {metric.name, *metric.validation});
}

std::vector<std::string> TrainingSession::collectNotes(const TrainingResult& result) const {
  std::vector<std::string> notes = provenance_.notes;
  if (!result.clippedRows.empty()) notes.push_back(describeClippedRows(result.clippedRows, provenance_));
  notes.insert(notes.end(), result.notes.begin(), result.notes.end());
  return notes;
}

ModelMetadata TrainingSession::createMetadata(const TrainingResult& result) const {
  ModelMetadata metadata{.paramsJson = mergeParams(provenance_.paramsJson, toJson(result.params)),
                         .bestRound = initRoundCount_ + job_->getLearner().getBestRound(),
                         .probabilityBins = result.probabilities,
                         .notes = collectNotes(result),
                         .leaderboard = getLeaderboard(),
                         .history = initHistory_};
  if (!result.score.empty()) metadata.score = {std::string(getScoreKindName(result.scoreKind)), result.score};
  metadata.history.insert(metadata.history.end(), history_.begin(), history_.end());
  return metadata;
}

std::unique_ptr<LoadedModel> TrainingSession::finishTraining() {
  TrainingResult result = job_->finish();
  result.model.details = serializeMetadata(createMetadata(result));
  result.model.outputStage.offsetColumn = provenance_.offsetColumn;
  return std::make_unique<LoadedModel>(std::move(result.model));
}

std::unique_ptr<CrossValidationScorer> TrainingSession::finishCrossValidation() {
  if (job_->getCrossValidator() == nullptr)
    throwError(ErrorCode::InvalidOption, "finishCrossValidation requires the session option 'foldCount'.");
  const auto folds = job_->getCrossValidator()->getFinishedFolds();
  if (folds.empty()) return nullptr;
  const TrainingResult result = job_->finish();
  const Evaluator evaluator{job_->getDataSpec(), job_->getLabels(), job_->getLoss(),
                            result.model.outputStage.link};
  return std::make_unique<CrossValidationScorer>(
      evaluator, job_->getMetrics(), folds,
      scatterRows(job_->getLearner().getOutOfFoldScores(), job_->getRows(), job_->getLabels().rowCount),
      collectNotes(result));
}

}  // namespace tabboost::api
