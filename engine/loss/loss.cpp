#include "loss/loss.h"

#include <cmath>
#include <utility>

#include "base/buffer.h"
#include "base/error.h"
#include "loss/loss_factories.h"
#include "loss/ndcg.h"

namespace tabboost {
namespace {

constexpr double kMaxTargetMagnitude = 1e30;

// A custom objective: the host supplies the gradients, and the task's default loss supplies the link and
// metric.
class CustomLoss final : public Loss {
 public:
  CustomLoss(std::unique_ptr<Loss> defaultLoss, size_t rowCount)
      : defaultLoss_(std::move(defaultLoss)),
        stride_(roundUp(rowCount, 16)),
        scratch_(multiplyChecked(stride_, 2 * defaultLoss_->getOutputCount())) {}

  size_t getOutputCount() const override { return defaultLoss_->getOutputCount(); }
  Link getLink() const override { return defaultLoss_->getLink(); }
  std::string getMetricName() const override { return defaultLoss_->getMetricName(); }
  double computeMetricValue(double meanRowLoss) const override {
    return defaultLoss_->computeMetricValue(meanRowLoss);
  }

  std::vector<double> computeBaseScores(std::span<const float> /*weights*/) const override {
    return std::vector<double>(getOutputCount());
  }
  void prepareIteration(ColumnMajorView<const double> scores, std::span<const float> weights,
                        ThreadPool& pool) override {
    defaultLoss_->prepareIteration(scores, weights, pool);
  }
  void computeGradients(ColumnMajorView<const double> scores, size_t begin, size_t end,
                        ColumnMajorView<float> /*gradients*/, ColumnMajorView<float> /*hessians*/,
                        double* rowLosses) const override {
    const ColumnMajorView<float> scratch{scratch_.data(), stride_};
    defaultLoss_->computeGradients(scores, begin, end, scratch, {scratch[getOutputCount()], stride_},
                                   rowLosses);
  }

 private:
  std::unique_ptr<Loss> defaultLoss_;
  size_t stride_;
  mutable Buffer<float> scratch_;
};

bool supportsTask(const std::string& loss, Task task) {
  if (loss == "custom") return true;
  if (loss == "shares") return isClassification(task);
  if (loss == "logistic") return task == Task::Binary || task == Task::Multilabel;
  if (loss == "softmax") return task == Task::Multiclass;
  if (loss == "lambdarank") return task == Task::Ranking;
  return task == Task::Regression || (task == Task::Ranking && loss == "squared");
}

// Returns a description of the constraint that target `value` violates, or nullptr.
const char* findViolatedConstraint(const std::string& loss, const DataSpec& dataSpec, double value) {
  if (std::abs(value) > kMaxTargetMagnitude)
    return "a target must be finite, with a magnitude of at most 1e30";
  if (dataSpec.task == Task::Ranking && (value < 0 || value > kMaxRelevance)) {
    return "ranking requires relevance grades from 0 to 100";
  }
  if (dataSpec.task == Task::Multilabel && value != 0 && value != 1) return "each label must be 0 or 1";
  if (value <= 0 && loss == "gamma") return "loss 'gamma' requires targets > 0; 'tweedie' allows zeros";
  if (value < 0 && (loss == "poisson" || loss == "tweedie"))
    return "losses 'poisson' and 'tweedie' do not accept negative targets";
  return nullptr;
}

}  // namespace

std::string getDefaultLossName(Task task) {
  constexpr std::array names{"squared", "logistic", "softmax", "logistic", "lambdarank"};
  return names[static_cast<size_t>(task)];
}

std::unique_ptr<Loss> makeLoss(const LossSettings& settings, const DataSpec& dataSpec,
                               const MetaInfo& metaInfo) {
  const std::string& name = settings.name;
  const size_t classCount = dataSpec.classes.size();
  if (name == "squared") return makeSquaredLoss(metaInfo);
  if (name == "logistic") return makeLogisticLoss(metaInfo);
  if (name == "softmax") return makeSoftmaxLoss(metaInfo, classCount, settings);
  if (name == "shares")
    return makeBrierLoss(metaInfo,
                         dataSpec.task == Task::Multiclass ? classCount : metaInfo.getTargetCount());
  if (name == "absolute") return makeAbsoluteLoss(metaInfo);
  if (name == "huber") return makeHuberLoss(metaInfo, settings.huberDelta);
  if (name == "quantile") return makeQuantileLoss(metaInfo, settings.quantiles);
  if (name == "poisson") return makeTweedieLoss(metaInfo, 1, name);
  if (name == "gamma") return makeTweedieLoss(metaInfo, 2, name);
  if (name == "tweedie") return makeTweedieLoss(metaInfo, settings.tweediePower, name);
  if (name == "lambdarank") return makeLambdaRankLoss(metaInfo);
  if (name != "custom")
    throwError(ErrorCode::InvalidOption, "Option 'loss' has the unknown value '", name, "'.");
  return std::make_unique<CustomLoss>(
      makeLoss({.name = getDefaultLossName(dataSpec.task)}, dataSpec, metaInfo), metaInfo.rowCount);
}

void validateTargets(const LossSettings& settings, const DataSpec& dataSpec, const MetaInfo& metaInfo) {
  const std::string& name = settings.name;
  if (!supportsTask(name, dataSpec.task)) {
    throwError(ErrorCode::IncompatibleOptions, "The loss '", name, "' is incompatible with a ",
               getTaskName(dataSpec.task), " task. Use '", getDefaultLossName(dataSpec.task),
               "', or set task.");
  }
  if (metaInfo.getTargetCount() > 1 &&
      (name == "quantile" || name == "poisson" || name == "gamma" || name == "tweedie")) {
    throwError(ErrorCode::IncompatibleOptions, "The loss '", name, "' takes one target, not ",
               metaInfo.getTargetCount(), ".");
  }
  if (dataSpec.task == Task::Ranking && metaInfo.groups.empty()) {
    throwError(ErrorCode::IncompatibleOptions, "Ranking requires the option group: the column of query ids.");
  }
  // Class indices are always valid.
  if ((dataSpec.task == Task::Binary || dataSpec.task == Task::Multiclass) && metaInfo.offsets.empty())
    return;
  for (size_t index = 0; index < metaInfo.targets.size(); index++) {
    const double value = metaInfo.targets[index];
    const size_t row = index % metaInfo.rowCount;
    if (std::isnan(value) || metaInfo.getWeight(row) == 0) continue;
    if (const char* constraint = findViolatedConstraint(name, dataSpec, value)) {
      throwError(ErrorCode::InvalidTarget, "The target in row ", row + 1, " is ", value, ": ", constraint,
                 ".");
    }
    if (!(std::abs(metaInfo.getOffset(row)) <= kMaxTargetMagnitude)) {
      throwError(ErrorCode::InvalidData, "The offset in row ", row + 1, " is ", metaInfo.getOffset(row),
                 ", but must be a finite number of magnitude at most 1e30.");
    }
  }
}

}  // namespace tabboost
