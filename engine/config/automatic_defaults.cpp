#include "config/automatic_defaults.h"

#include <algorithm>
#include <cmath>

#include "config/validation.h"

namespace tabboost {
namespace {

// With more non-zero cells per row, a table is wide: its columns are largely redundant.
constexpr double kMaxNarrowNonZeros = 64;
// With more columns, however sparse, the cost of a tree is dominated by the column count, not the row count.
constexpr size_t kHighDimensionalColumnCount = 5000;
// A smaller table has too few rows to hold any out.
constexpr size_t kMinRowsForValidation = 16;

double roundToTwoDigits(double value) {
  const double scale = std::pow(10.0, 1 - std::floor(std::log10(value)));
  return std::round(value * scale) / scale;
}

double getNonZerosPerRow(const DatasetStatistics& statistics) {
  return std::max(1.0, static_cast<double>(statistics.columnCount) * statistics.density);
}

bool isWide(const DatasetStatistics& statistics) {
  return getNonZerosPerRow(statistics) > kMaxNarrowNonZeros;
}

// Includes the rounds of the model in `init`.
double countTotalRounds(const TrainConfig& config, const DatasetStatistics& statistics) {
  return static_cast<double>(statistics.initRoundCount + config.rounds.get());
}

// Such a model reaches the round limit long before it overfits, so each tree needs more capacity.
bool isRoundLimited(const TrainConfig& config, const DatasetStatistics& statistics) {
  return statistics.rowCount > 100'000 &&
         static_cast<double>(statistics.rowCount) >= 4000 * countTotalRounds(config, statistics);
}

// In [0, 1]. Randomized splits decorrelate the trees when columns are redundant. If few columns are
// informative, they would only make the trees split on noise.
double computeRandomization(const DatasetStatistics& statistics) {
  return std::round(10 * std::clamp((statistics.informativeFraction - 0.15) / 0.25, 0.0, 1.0)) / 10;
}

// K-fold bagging uses every row for both training and validation, and its mean has a lower variance than a
// single model. It is the default unless it costs too much.
void chooseValidation(TrainConfig& config, const DatasetStatistics& statistics) {
  const bool isChosen = statistics.hasValidationSet || config.validation.isSet() ||
                        config.folds.isEnabled() || config.bags.isEnabled();
  if (isChosen || (statistics.rowCount < kMinRowsForValidation && !config.earlyStopping.isEnabled())) return;
  const auto rowCount = static_cast<double>(statistics.rowCount);
  const double workPerRound = rowCount *
                              std::min(static_cast<double>(statistics.columnCount), kMaxNarrowNonZeros) *
                              static_cast<double>(statistics.outputCount);
  const bool canUseFolds =
      !statistics.hasTimes && !hasCustomObjective(config) && config.boosting != BoostingType::Dart;
  if (canUseFolds && statistics.initFoldCount > 0) config.folds.setDefault(statistics.initFoldCount);
  if (canUseFolds && rowCount <= 100'000 && workPerRound <= 1e7 &&
      statistics.columnCount <= kHighDimensionalColumnCount) {
    config.folds.setDefault(6);
  }
  if (!config.folds.isEnabled())
    config.validation.setDefault(roundToTwoDigits(std::clamp(4000 / rowCount, 0.02, 0.2)));
}

void chooseRoundsAndLearningRate(TrainConfig& config, const DatasetStatistics& statistics) {
  if (statistics.initLearningRate > 0) config.learningRate.setDefault(statistics.initLearningRate);
  if (hasValidationRows(config, statistics) && config.boosting != BoostingType::Dart &&
      !config.bags.isEnabled()) {
    config.earlyStopping.setDefault(40);
  }
  // learningRate = totalShrinkage / rounds, clamped to [minRate, 0.3].
  const auto setLearningRate = [&](double totalShrinkage, double minRate) {
    const double rate = totalShrinkage / static_cast<double>(config.rounds.get());
    config.learningRate.setDefault(roundToTwoDigits(std::clamp(rate, minRate, 0.3)));
  };
  if (!config.earlyStopping.isEnabled()) {
    config.rounds.setDefault(100);
    setLearningRate(10, 0.02);
    return;
  }
  // Early stopping prevents overfitting, so the total shrinkage can be larger.
  config.rounds.setDefault(statistics.rowCount <= 100'000 ? 2000 : 1000);
  const double minHoldoutRate =
      std::clamp(std::sqrt(static_cast<double>(statistics.rowCount)) / 5000, 0.05, 0.1);
  setLearningRate(isRoundLimited(config, statistics) ? 30 : 24,
                  config.folds.isEnabled() ? 0.05 : minHoldoutRate);
}

// Split finding needs a limited number of rows. The rate falls as the cost per row rises, but every column
// should still have a few hundred non-zero values in the sample.
void chooseRowSampling(TrainConfig& config, const DatasetStatistics& statistics) {
  config.sampling.setDefault(RowSampling::Importance);
  if (config.sampling != RowSampling::Importance) return;
  const auto rowCount = static_cast<double>(statistics.rowCount);
  const double budgetRate = 6 / getNonZerosPerRow(statistics) * std::min(1.0, std::cbrt(50'000 / rowCount));
  const double singleOutputRows = !isWide(statistics) && isRoundLimited(config, statistics) ? 160'000 : 6300;
  const double minRate = std::max(singleOutputRows / std::sqrt(static_cast<double>(statistics.outputCount)),
                                  200 / statistics.density) /
                         rowCount;
  // On a small table, a low rate also randomizes the thresholds, which smooths the ensemble's prediction.
  const double maxRate = statistics.rowCount < 30
                             ? 1
                             : std::max(20 / rowCount, std::clamp(std::sqrt(rowCount) / 140, 0.15, 0.5));
  if (isWide(statistics) && !config.sampleRate.isSet() && budgetRate < 4 * minRate)
    config.maxSampleRate.setDefault(roundToTwoDigits(std::min(maxRate, 4 * minRate)));
  config.sampleRate.setDefault(roundToTwoDigits(std::min(maxRate, std::max(budgetRate, minRate))));
}

void chooseColumnSampling(TrainConfig& config, const DatasetStatistics& statistics) {
  if (config.columnsPerTree.isSet() || config.columnsPerLevel.isSet() || config.columnsPerNode.isSet())
    return;
  if (isWide(statistics)) {
    config.columnsPerTree =
        roundToTwoDigits(std::max(5.6 / std::sqrt(static_cast<double>(statistics.columnCount)),
                                  2.4 / std::sqrt(getNonZerosPerRow(statistics))));
    config.columnSampling.setDefault(ColumnSampling::Importance);
  } else if (countTotalRounds(config, statistics) >= 100 && statistics.columnCount > 2 &&
             !isRoundLimited(config, statistics)) {
    config.columnsPerNode = roundToTwoDigits(1 - computeRandomization(statistics) / 2);
  }
}

void chooseBinning(TrainConfig& config, const DatasetStatistics& statistics) {
  config.tailBins.setDefault(true);
  if (!isWide(statistics) || config.maxBins.isSet()) return;
  config.fineColumns.setDefault(8);
  // A tree's histogram should fit in the L1 cache, unless building it costs far more than the cache misses.
  const double binsFittingCache =
      2000 / (static_cast<double>(statistics.columnCount) * config.columnsPerTree.getOr(1));
  const double minBins = std::clamp(getNonZerosPerRow(statistics) / 12, 12.0, 48.0);
  config.maxBins = static_cast<size_t>(std::min(255.0, std::max(binsFittingCache, minBins)));
}

void chooseRegularization(TrainConfig& config, const DatasetStatistics& statistics) {
  const bool isDepthLimited = config.growth == GrowthPolicy::Oblivious ||
                              (config.growth == GrowthPolicy::Levelwise && config.maxDepth.isEnabled());
  const bool roundLimited = isRoundLimited(config, statistics);
  const bool wide = isWide(statistics);
  const size_t narrowTableLeaves = roundLimited ? 63 : 31;
  if (!isDepthLimited) config.maxLeaves.setDefault(wide ? 40 : narrowTableLeaves);
  // Hessian sums scale with the sample weights, so the parameters that are compared with them must too.
  const double weightScale = std::min(1.0, statistics.meanWeight);
  // Residual hessians already bound a leaf's Newton step.
  const double wideTableL2 = config.softmaxHessian == SoftmaxHessian::Residual ? 0.15 : 0.4;
  config.l2.setDefault(weightScale * (wide ? wideTableL2 : 1));
  config.minLeafWeight.setDefault(weightScale * 1e-3);
  // Split noise keeps a spuriously good split from being chosen repeatedly. It averages out over many trees.
  if (!wide && countTotalRounds(config, statistics) >= 100 && statistics.rowCount >= 30 && !roundLimited)
    config.splitNoise.setDefault(2 * computeRandomization(statistics));
  // The median of very few rows is not robust to outliers.
  if (config.loss == LossType::Absolute || config.loss == LossType::Huber ||
      config.loss == LossType::Quantile)
    config.minLeafRows.setDefault(std::clamp<size_t>(statistics.rowCount / 20, 1, 10));
  // Among many columns, some always isolate a few rows by coincidence.
  if ((wide || statistics.columnCount > kHighDimensionalColumnCount) && !config.minLeafRows.isSet()) {
    // The limit applies to the sampled rows.
    const double leafRowCount = std::min(static_cast<double>(statistics.rowCount) / 100, 15.0);
    config.minLeafRows =
        static_cast<size_t>(std::max(1.0, std::ceil(leafRowCount * config.sampleRate.getOr(1))));
    config.leafRows.setDefault(LeafRowCounting::Estimated);
  }
}

}  // namespace

void applyAutomaticDefaults(TrainConfig& config, const DatasetStatistics& statistics) {
  // Wide tables use high learning rates, at which a confidently misclassified row causes a huge Newton step.
  if (isWide(statistics) && config.loss == LossType::Softmax)
    config.softmaxHessian.setDefault(SoftmaxHessian::Residual);
  chooseValidation(config, statistics);
  chooseRoundsAndLearningRate(config, statistics);
  chooseRowSampling(config, statistics);
  chooseColumnSampling(config, statistics);
  chooseBinning(config, statistics);
  chooseRegularization(config, statistics);
  config.categories.setDefault(CategoryHandling::Auto);
  if (config.categories != CategoryHandling::Splits) config.combinations.setDefault(12);
}

bool needsInformativeFraction(const TrainConfig& config, const DatasetStatistics& statistics) {
  constexpr size_t kMaxColumns = 256;
  // With fewer rows, even an informative column is rarely statistically significant.
  constexpr size_t kMinRows = 100;
  return !config.preset.isSet() && !(config.splitNoise.isSet() && config.columnsPerNode.isSet()) &&
         !isWide(statistics) && statistics.columnCount <= kMaxColumns && statistics.rowCount >= kMinRows &&
         statistics.task != Task::Ranking;
}

}  // namespace tabboost
