#include "api/permutation_importance.h"

#include "api/evaluation.h"
#include "api/threads.h"
#include "base/error.h"

namespace tabboost::api {
namespace {

FeaturePerturber createPermutationPerturber(LoadedModel& model, const Table& table, const MetaInfo& metaInfo,
                                            const PermutationImportanceOptions& options) {
  model.validateTable(table);
  validateMetaInfo(metaInfo, table.rowCount);
  if (options.repeatCount == 0)
    throwError(ErrorCode::InvalidOption, "repeatCount must be at least 1, not 0.");
  return {model.getPredictor(), table, metaInfo, options.maxRows, Random(options.seed)};
}

}  // namespace

PermutationImportance::PermutationImportance(LoadedModel& model, const Table& table, const MetaInfo& metaInfo,
                                             const PermutationImportanceOptions& options)
    : options_(options),
      perturber_(createPermutationPerturber(model, table, metaInfo, options)),
      evaluator_(createEvaluator(model, perturber_.getLabels(), options.paramsJson)),
      importances_(model.getColumnCount()) {
  evaluator_.loss.name =
      evaluator_.link == Link::Probability ? "shares" : getDefaultLossName(evaluator_.dataSpec.task);
  if (options_.metric.empty()) options_.metric = evaluator_.getLossMetricName();
  validateMetric(options_.metric, evaluator_.dataSpec);
  unpermutedCost_ = computeCost(perturber_.predictRaw(getThreadPool()));
}

double PermutationImportance::computeCost(const std::vector<double>& rawScores) const {
  const double score = evaluator_.computeScore(options_.metric, rawScores);
  return isHigherBetter(options_.metric) ? -score : score;
}

bool PermutationImportance::step() {
  while (column_ < importances_.size() && !perturber_.isColumnUsed(column_)) column_++;
  if (column_ == importances_.size()) return false;
  const Random random = Random(options_.seed + repeatIndex_).forkStream(column_);
  const double cost = computeCost(perturber_.predictRawPermuted(column_, random, getThreadPool()));
  importances_[column_] += (cost - unpermutedCost_) / options_.repeatCount;
  if (++repeatIndex_ == options_.repeatCount) {
    repeatIndex_ = 0;
    column_++;
  }
  return true;
}

}  // namespace tabboost::api
