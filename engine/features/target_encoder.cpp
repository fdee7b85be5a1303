#include "features/target_encoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/sort.h"
#include "features/feature_crosses.h"

namespace tabboost {
namespace {

// Only the first targets, or the most frequent classes, are encoded.
constexpr size_t kMaxEncodedTargets = 8;
constexpr double kMinPriorRows = 1e-6;

std::vector<std::vector<double>> encodeOneHot(std::span<const double> classes, size_t classCount) {
  std::vector<size_t> sizes(classCount);
  for (const double label : classes) sizes[static_cast<size_t>(label)]++;
  std::vector<size_t> order(classCount);
  std::iota(order.begin(), order.end(), size_t{0});
  sortDescending(order, [&](size_t label) { return sizes[label]; });
  std::vector<std::vector<double>> indicators(std::min(classCount, kMaxEncodedTargets));
  for (size_t i = 0; i < indicators.size(); i++) {
    for (const double label : classes)
      indicators[i].push_back(label == static_cast<double>(order[i]) ? 1 : 0);
  }
  return indicators;
}

void binarizeAtMedian(std::vector<double>& values) {
  std::vector<double> sorted = values;
  std::ranges::sort(sorted);
  const double median = sorted[sorted.size() / 2];
  const bool isMedianMaximum = median == sorted.back();
  for (double& value : values) value = (isMedianMaximum ? value >= median : value > median) ? 1 : 0;
}

}  // namespace

// computeValues(index, values) writes one value per row and returns the feature's transform.
Features OrderedTargetEncoder::binFeatures(size_t count, ThreadPool& pool, const auto& computeValues) const {
  Features features(count);
  pool.parallelFor(count, [&](size_t index, size_t) {
    Buffer<float> values(rows_.rowCount);
    FeatureTransformPtr transform = computeValues(index, values.data());
    Feature feature = BinMapper<float>(binning_, rows_).binDenseColumn(values.data(), false);
    feature.transform = std::move(transform);
    if (feature.canSplit()) features[index] = std::make_shared<const Feature>(std::move(feature));
  });
  std::erase(features, nullptr);
  return features;
}

void OrderedTargetEncoder::forEachEntity(std::span<const uint32_t> order, const auto& visit) const {
  const std::vector<uint32_t>& entities = metaInfo_.entities;
  for (size_t begin = 0, end = 1; begin < order.size(); begin = end++) {
    while (!entities.empty() && end < order.size() && entities[order[end]] == entities[order[begin]]) end++;
    visit(order.subspan(begin, end - begin));
  }
}

OrderedTargetEncoder::OrderedTargetEncoder(const TargetEncodingSettings& settings,
                                           const BinningSettings& binning, const DataSpec& dataSpec,
                                           const RowSource& source, const MetaInfo& metaInfo, Random random,
                                           ThreadPool& pool)
    : settings_(settings),
      binning_(binning),
      rows_{source.getRowCount(), source.getTrainRowCount(), {}, 0},
      metaInfo_(metaInfo) {
  if (settings.columns.empty()) return;
  binning_.maxBins = std::min(binning.maxBins, settings.maxBins);
  prepareEncodedTargets(dataSpec);
  keys_.resize(settings.columns.size());
  pool.parallelFor(keys_.size(), [&](size_t index, size_t) {
    const uint32_t column = settings.columns[index];
    keys_[index] = CategoryKeys::fromColumn(column, dataSpec.schema[column].categories.size(), source);
  });
  std::vector<uint32_t> trainRows = makeIndexRange(rows_.trainRowCount);
  const std::vector<uint32_t> independentRows = metaInfo.getFirstRowPerEntity(trainRows);
  std::ranges::move(selectFeatureCrosses(keys_, encodedTargets_, independentRows, settings.maxCrossCount,
                                         settings.minKeyRows, random, pool),
                    std::back_inserter(keys_));
  poolRareKeys(dataSpec);

  for (size_t keysIndex = 0; keysIndex < keys_.size(); keysIndex++) {
    for (size_t targetIndex = 0; targetIndex < encodedTargets_.size(); targetIndex++) {
      const double priorRows =
          settings.estimatesPriorRows ? estimatePriorRows(keysIndex, targetIndex) : settings.priorRows;
      for (const double prior :
           settings.useFixedPriors ? std::vector{0.0, 0.5, 1.0} : std::vector{means_[targetIndex]}) {
        encodings_.push_back({keysIndex, targetIndex, prior - means_[targetIndex], priorRows, nullptr});
      }
    }
  }
  pool.parallelFor(encodings_.size(), [&](size_t index, size_t) {
    encodings_[index].transform = makeTransform(encodings_[index], trainRows);
  });

  // Count encoding. Training rows and new rows get the same value; otherwise a threshold between two
  // categories' counts would route them differently. Subtracting 1 makes a singleton category equal to an
  // unseen one.
  countFeatures_ = binFeatures(keys_.size(), pool, [&](size_t index, float* values) {
    const CategoryKeys& keys = keys_[index];
    std::vector<float> counts(keys.getKeyCount());
    for (const uint32_t row : independentRows) counts[keys.rowKeys[row]]++;
    for (size_t key = 0; key < counts.size(); key++)
      counts[key] = isPooled_[index][key] ? 0 : std::max(0.0F, counts[key] - 1);
    for (size_t row = 0; row < rows_.rowCount; row++) values[row] = counts[keys.rowKeys[row]];
    return keys.makeLookupTransform(counts, 0);
  });
}

void OrderedTargetEncoder::poolRareKeys(const DataSpec& dataSpec) {
  for (const CategoryKeys& keys : keys_) {
    const bool isExempt = keys.columns.size() == 1 &&
                          dataSpec.schema[keys.columns[0]].categories.size() <= settings_.maxExemptCategories;
    isPooled_.push_back(keys.findRareKeys(rows_.trainRowCount, isExempt ? 0 : settings_.minKeyRows));
  }
}

// One-way analysis of variance, by the method of moments.
double OrderedTargetEncoder::estimatePriorRows(size_t keysIndex, size_t targetIndex) const {
  const std::vector<uint32_t>& rowKeys = keys_[keysIndex].rowKeys;
  std::vector<WeightedSum> keySums(keys_[keysIndex].getKeyCount());
  WeightedSum total;
  double sumOfSquares = 0;
  for (size_t row = 0; row < rows_.trainRowCount; row++) {
    if (isPooled_[keysIndex][rowKeys[row]]) continue;
    const double value = encodedTargets_[targetIndex][row];
    for (WeightedSum* keySum : {&keySums[rowKeys[row]], &total}) {
      keySum->sum += value;
      keySum->weight++;
    }
    sumOfSquares += value * value;
  }
  std::erase_if(keySums, [](const WeightedSum& keySum) { return keySum.weight == 0; });
  double explained = 0;
  for (const WeightedSum& keySum : keySums) explained += keySum.sum * keySum.sum / keySum.weight;
  const double withinVariance =
      (sumOfSquares - explained) / (total.weight - static_cast<double>(keySums.size()));
  const double betweenVariance = sumOfSquares / total.weight - withinVariance;
  return betweenVariance > 0
             ? std::clamp(withinVariance / betweenVariance, kMinPriorRows, settings_.priorRows)
             : settings_.priorRows;
}

FeatureTransformPtr OrderedTargetEncoder::makeTransform(const Encoding& encoding,
                                                        std::span<const uint32_t> rows) const {
  return keys_[encoding.keysIndex].makeLookupTransform(accumulateOrdered(encoding, rows, nullptr),
                                                       static_cast<float>(encoding.prior));
}

void OrderedTargetEncoder::restrictToRows(FeatureTransformPtr& transform,
                                          std::span<const uint32_t> rows) const {
  const auto found = std::ranges::find_if(
      encodings_, [&](const Encoding& encoding) { return *encoding.transform == *transform; });
  if (found != encodings_.end()) transform = makeTransform(*found, rows);
}

void OrderedTargetEncoder::groupByEntity(std::vector<uint32_t>& rows) const {
  const std::vector<uint32_t>& entities = metaInfo_.entities;
  if (entities.empty()) return;
  std::vector<uint32_t> firstIndices(size_t{std::ranges::max(entities)} + 1);
  for (auto index = static_cast<uint32_t>(rows.size()); index-- > 0;)
    firstIndices[entities[rows[index]]] = index;
  sortAscending(rows, [&](uint32_t row) { return firstIndices[entities[row]]; });
}

void OrderedTargetEncoder::prepareEncodedTargets(const DataSpec& dataSpec) {
  const auto getTargets = [&](size_t target) {
    return std::span(metaInfo_.targets).subspan(target * metaInfo_.rowCount, rows_.trainRowCount);
  };
  if (dataSpec.task == Task::Multiclass) {
    encodedTargets_ = encodeOneHot(getTargets(0), dataSpec.classes.size());
  } else {
    for (size_t target = 0; target < std::min(metaInfo_.getTargetCount(), kMaxEncodedTargets); target++) {
      encodedTargets_.emplace_back(getTargets(target).begin(), getTargets(target).end());
    }
  }
  for (std::vector<double>& encodedTarget : encodedTargets_) {
    if (settings_.useFixedPriors && !isClassification(dataSpec.task)) binarizeAtMedian(encodedTarget);
    WeightedSum total;
    for (size_t row = 0; row < encodedTarget.size(); row++) {
      total.sum += metaInfo_.getWeight(row) * encodedTarget[row];
      total.weight += metaInfo_.getWeight(row);
    }
    means_.push_back(total.sum / total.weight);
    meanWeight_ = total.weight / static_cast<double>(encodedTarget.size());
    double maxMagnitude = 0;
    for (double& value : encodedTarget)
      maxMagnitude = std::max(maxMagnitude, std::abs(value -= means_.back()));
    // Encodings are stored as float32, so normalize the target to make them independent of its scale.
    if (settings_.useFixedPriors || maxMagnitude == 0) continue;
    for (double& value : encodedTarget) value /= maxMagnitude;
  }
}

std::vector<float> OrderedTargetEncoder::accumulateOrdered(const Encoding& encoding,
                                                           std::span<const uint32_t> order,
                                                           float* orderedValues) const {
  const CategoryKeys& keys = keys_[encoding.keysIndex];
  const std::vector<double>& encodedTarget = encodedTargets_[encoding.targetIndex];
  std::vector<WeightedSum> keySums(keys.getKeyCount());
  const double priorWeight = encoding.priorRows * meanWeight_;
  const auto computeSmoothedMean = [&](const WeightedSum& keySum) {
    return static_cast<float>(encoding.prior +
                              (keySum.sum - encoding.prior * keySum.weight) / (keySum.weight + priorWeight));
  };
  forEachEntity(order, [&](std::span<const uint32_t> entity) {
    for (size_t i = 0; orderedValues != nullptr && i < entity.size(); i++)
      orderedValues[entity[i]] = computeSmoothedMean(keySums[keys.rowKeys[entity[i]]]);
    for (const uint32_t row : entity) {
      if (isPooled_[encoding.keysIndex][keys.rowKeys[row]]) continue;
      WeightedSum& keySum = keySums[keys.rowKeys[row]];
      keySum.sum += metaInfo_.getWeight(row) * encodedTarget[row];
      keySum.weight += metaInfo_.getWeight(row);
    }
  });
  std::vector<float> values(keySums.size());
  std::ranges::transform(keySums, values.begin(), computeSmoothedMean);
  return values;
}

Features OrderedTargetEncoder::encodeRows(std::span<const uint32_t> rows, Random random,
                                          ThreadPool& pool) const {
  if (encodings_.empty()) return {};
  std::vector<uint32_t> order(rows.begin(), rows.end());
  random.shufflePrefix(std::span(order), order.size());
  groupByEntity(order);
  return binFeatures(encodings_.size(), pool, [&](size_t index, float* values) {
    const Encoding& encoding = encodings_[index];
    std::fill_n(values, rows_.rowCount, std::nanf(""));
    const std::vector<float> keyValues = accumulateOrdered(encoding, order, values);
    for (size_t row = 0; row < rows_.rowCount; row++) {
      if (std::isnan(values[row])) values[row] = keyValues[keys_[encoding.keysIndex].rowKeys[row]];
    }
    return encoding.transform;
  });
}

}  // namespace tabboost
