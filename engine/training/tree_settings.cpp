#include "training/tree_settings.h"

#include <algorithm>
#include <bit>

#include "base/error.h"
#include "base/sort.h"
#include "config/constants.h"
#include "config/presets.h"

namespace tabboost {
namespace {

uint32_t requireColumnIndex(const Schema& schema, const std::string& columnName, const char* optionName) {
  const auto column = std::ranges::find(schema, columnName, &ColumnSpec::name);
  if (column == schema.end()) {
    throwError(ErrorCode::InvalidOption, "The option '", optionName, "' names '", columnName,
               "', which is not a feature.");
  }
  return static_cast<uint32_t>(column - schema.begin());
}

std::vector<int8_t> getMonotoneConstraints(const TrainConfig& config, const Schema& schema) {
  std::vector<int8_t> directions;
  for (const auto& [name, direction] : config.monotone.get()) {
    const uint32_t column = requireColumnIndex(schema, name, "monotone");
    if (direction == 0) continue;
    if (direction != 1 && direction != -1)
      throwError(ErrorCode::InvalidOption, "In 'monotone', '", name, "' must be 1, -1 or 0, not ", direction,
                 ".");
    if (schema[column].kind != ColumnKind::Number) {
      throwError(ErrorCode::IncompatibleOptions, "The option 'monotone' names '", name,
                 "', which is not a numeric column.");
    }
    directions.resize(schema.size());
    directions[column] = static_cast<int8_t>(direction);
  }
  return directions;
}

std::vector<std::vector<uint32_t>> getInteractionConstraints(const TrainConfig& config,
                                                             const Schema& schema) {
  std::vector<std::vector<uint32_t>> columnSets;
  std::vector<uint32_t> unlistedColumns = makeIndexRange(schema.size());
  for (const StringList& names : config.interactions.get()) {
    std::vector<uint32_t>& columns = columnSets.emplace_back();
    for (const std::string& name : names)
      std::erase(unlistedColumns, columns.emplace_back(requireColumnIndex(schema, name, "interactions")));
    std::ranges::sort(columns);
  }
  if (!columnSets.empty()) columnSets.push_back(unlistedColumns);
  return columnSets;
}

SplitMethod chooseSplitMethod(const TrainConfig& config, const DatasetStatistics& statistics) {
  if (config.splits == SplitAlgorithm::Exact) return SplitMethod::Exact;
  if (config.splits == SplitAlgorithm::Sketch) return SplitMethod::Sketch;
  if (config.growth == GrowthPolicy::Oblivious) return SplitMethod::Histogram;
  const bool isUnbounded = !config.maxLeaves.isEnabled() && !config.maxDepth.isEnabled();
  const bool isMultiOutput = config.sharedTrees.isEnabled() && statistics.outputCount > 1;
  return isUnbounded || isMultiOutput || getPresetParameters(config).usesDirectSplitFinder
             ? SplitMethod::Direct
             : SplitMethod::Histogram;
}

CategoricalSplitSettings getCategoricalSplitSettings(const TrainConfig& config,
                                                     const DatasetStatistics& statistics) {
  return getPresetParameters(config).categoricalSplits.value_or(
      CategoricalSplitSettings{.smoothing = 5 * std::min(1.0, statistics.meanWeight),
                               .minCategoryRows = 1,
                               .extraL2 = 0,
                               .maxLeftCategories = 32,
                               .minChildRows = 1});
}

GrowSettings getGrowSettings(const TrainConfig& config, const DatasetStatistics& statistics,
                             const Schema& schema) {
  GrowSettings grow;
  grow.growth = config.growth.get();
  grow.method = chooseSplitMethod(config, statistics);
  grow.maxLeaves = config.maxLeaves.getOr(SIZE_MAX);
  grow.maxDepth = config.maxDepth.getOr(kMaxTreeDepth);
  if (grow.growth == GrowthPolicy::Oblivious) {
    grow.maxDepth = std::min(grow.maxDepth, static_cast<size_t>(std::bit_width(grow.maxLeaves)) - 1);
  } else {
    grow.minLeafRows = config.minLeafRows.get();
    grow.minLeafWeight = config.minLeafWeight.get();
  }
  grow.countRowsExactly = grow.minLeafRows > 1 && config.leafRows == LeafRowCounting::Counted;
  (grow.method == SplitMethod::Exact ? grow.pruneGain : grow.minSplitGain) = config.minSplitGain.get();
  grow.l1 = config.l1.get();
  grow.l2 = config.l2.get();
  grow.splitNoise = config.splitNoise.get();
  grow.useCosineScore = config.splitScore == SplitScore::Cosine;
  grow.sketchQuantileCount = config.maxBins.get();
  grow.categories = getCategoricalSplitSettings(config, statistics);
  grow.columnsPerTree = config.columnsPerTree.get();
  grow.columnsPerLevel = config.columnsPerLevel.get();
  grow.columnsPerNode = config.columnsPerNode.get();
  grow.sampleColumnsByGain = config.columnSampling == ColumnSampling::Importance && grow.columnsPerTree < 1;
  grow.monotone = getMonotoneConstraints(config, schema);
  grow.interactions = getInteractionConstraints(config, schema);
  return grow;
}

SamplingMethod toSamplingMethod(RowSampling sampling) {
  switch (sampling) {
    case RowSampling::Uniform:
      return SamplingMethod::Uniform;
    case RowSampling::Goss:
      return SamplingMethod::Goss;
    case RowSampling::Importance:
      return SamplingMethod::Importance;
    case RowSampling::Bayesian:
      return SamplingMethod::Bayesian;
    case RowSampling::Auto:
    case RowSampling::None:
      break;
  }
  return SamplingMethod::None;
}

BinningSettings getBinningSettings(const TrainConfig& config) {
  const size_t minBinRows = getPresetParameters(config).minBinRows;
  BinningSettings binning;
  binning.maxBins = std::min<size_t>(config.maxBins.get(), kMaxValueBins);
  binning.minBinRows = config.minLeafRows.get() >= minBinRows ? minBinRows : 1;
  binning.useRankBins = config.splits != SplitAlgorithm::Histogram;
  binning.storage = config.storage.get();
  binning.useBundling = config.bundling.get();
  binning.useTailBins = config.tailBins.get();
  binning.conflictRate = config.conflictRate.get();
  return binning;
}

// Leaves the list of encoded columns empty.
TargetEncodingSettings getTargetEncodingSettings(const TrainConfig& config) {
  TargetEncodingSettings encoding;
  encoding.maxCrossCount = config.combinations.get();
  encoding.useFixedPriors = getPresetParameters(config).usesFixedPriors;
  encoding.maxBins = encoding.useFixedPriors ? 16 : kMaxValueBins;
  encoding.priorRows = encoding.useFixedPriors ? 1 : 4;
  encoding.estimatesPriorRows = !encoding.useFixedPriors;
  encoding.minKeyRows = config.minCategoryRows.get();
  encoding.maxExemptCategories = kMaxLowCardinality;
  return encoding;
}

}  // namespace

BoostSettings getBoostSettings(const TrainConfig& config, const DatasetStatistics& statistics,
                               const Schema& schema) {
  BoostSettings boost;
  boost.grow = getGrowSettings(config, statistics, schema);
  boost.sampling = {.method = toSamplingMethod(config.sampling.get()),
                    .rate = config.sampleRate.getOr(1),
                    .gossTop = config.gossTop.get(),
                    .gossRest = config.gossRest.get(),
                    .maxRate = config.maxSampleRate.get()};
  boost.leaves = {.l1 = config.l1.get(),
                  .l2 = config.l2.get(),
                  .newtonSteps = config.leafSteps.get(),
                  .lineSearch = config.lineSearch.get()};
  boost.loss = getLossSettings(config, statistics.task);
  boost.loss.useResidualHessians = config.softmaxHessian == SoftmaxHessian::Residual;
  boost.loss.softmaxHessianFactor = getPresetParameters(config).softmaxHessianFactor;
  boost.learningRate = config.learningRate.get();
  boost.useSecondOrder = config.secondOrder.get();
  boost.useSharedTrees = config.sharedTrees.get();
  boost.boosting = config.boosting.get();
  boost.dropRate = config.dropRate.get();
  return boost;
}

FeatureSettings getFeatureSettings(const TrainConfig& config, const GrowSettings& grow,
                                   const Schema& schema) {
  FeatureSettings features;
  features.binning = getBinningSettings(config);
  features.targetEncoding = getTargetEncodingSettings(config);
  features.usesHistograms = grow.method == SplitMethod::Histogram;
  features.minLeafRows = grow.minLeafRows;
  features.fineColumnCount = config.fineColumns.get();

  const bool alwaysEncodes =
      config.categories == CategoryHandling::TargetEncoding || grow.growth == GrowthPolicy::Oblivious;
  const bool neverEncodes = config.categories == CategoryHandling::Splits;
  for (uint32_t column = 0; column < schema.size(); column++) {
    const size_t cardinality = schema[column].categories.size();
    if (neverEncodes || cardinality <= (alwaysEncodes ? 2 : kMaxValueBins)) {
      features.columns.push_back(column);
    } else if (!alwaysEncodes) {
      features.shardedColumns.push_back(column);
    }
    if (!neverEncodes && cardinality > (alwaysEncodes ? 2 : kMaxLowCardinality))
      features.targetEncoding.columns.push_back(column);
  }
  return features;
}

MonitorSettings getMonitorSettings(const TrainConfig& config, const DataSpec& dataSpec) {
  MonitorSettings monitor;
  // A bootstrap bag reports each member as a round.
  monitor.maxRounds = config.bags.getOr(config.rounds.get());
  monitor.earlyStoppingRounds = config.earlyStopping.get();
  monitor.minDelta = config.minDelta.get();
  monitor.usesCustomObjective = hasCustomObjective(config);
  const auto addMetric = [&](const std::string& name) {
    validateMetric(name, dataSpec);
    std::string canonicalName = getCanonicalMetricName(name);
    if (std::ranges::count(monitor.metrics, canonicalName) == 0) monitor.metrics.push_back(canonicalName);
    return canonicalName;
  };
  for (const std::string& name : getBuiltinMetrics(config)) addMetric(name);
  if (config.stopOn.isSet()) monitor.stoppingMetric = addMetric(config.stopOn.get());
  return monitor;
}

}  // namespace tabboost
