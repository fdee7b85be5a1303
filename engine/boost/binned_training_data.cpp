#include "boost/binned_training_data.h"

#include <algorithm>
#include <numeric>

#include "base/sort.h"
#include "boost/fold_members.h"
#include "features/binning.h"
#include "features/marginal_gain.h"
#include "model/predict.h"

namespace tabboost {
namespace {

constexpr size_t kMaxBinCacheEntries = 8;
constexpr size_t kMaxCategoryShards = 4;
// Splits on rarer categories would mostly fit noise; target encoding covers them.
constexpr size_t kMinShardCategoryRows = 10;

void sortRowsByQuery(std::vector<uint32_t>& rows, const MetaInfo& metaInfo) {
  if (!metaInfo.groups.empty()) sortAscending(rows, [&](uint32_t row) { return metaInfo.groups[row]; });
}

Features binColumnsCached(BinCache* cache, const Schema& schema, const RowSource& source,
                          std::span<const float> weights, const FeatureSettings& settings, ThreadPool& pool) {
  const auto computeBins = [&] {
    return binColumns(schema, settings.columns, source, weights, settings.binning, pool);
  };
  if (cache == nullptr) return computeBins();
  const auto& [train, validation] = source.parts;
  BinCache::Key key{
      settings.binning,
      settings.columns,
      {train.table, validation.table},
      {{{train.rows.begin(), train.rows.end()}, {validation.rows.begin(), validation.rows.end()}}},
      {weights.begin(), weights.end()}};
  for (const auto& [cachedKey, features] : cache->entries) {
    if (cachedKey == key) return features;
  }
  if (cache->entries.size() == kMaxBinCacheEntries) cache->entries.erase(cache->entries.begin());
  return cache->entries.emplace_back(std::move(key), computeBins()).second;
}

void refineDominantFeatures(Features& features, const DataSpec& dataSpec, const RowSource& source,
                            const MetaInfo& metaInfo, const FeatureSettings& settings, ThreadPool& pool) {
  BinningSettings fineBinning = settings.binning;
  if (settings.fineColumnCount == 0 || fineBinning.maxBins == kMaxValueBins) return;
  fineBinning.maxBins = kMaxValueBins;
  fineBinning.useBundling = false;
  for (const uint32_t index :
       findDominantFeatures(features, dataSpec, metaInfo, settings.fineColumnCount, pool)) {
    const Features refined = binColumns(dataSpec.schema, features[index]->transform->getColumns(), source,
                                        metaInfo.weights, fineBinning, pool);
    if (!refined.empty()) features[index] = refined[0];
  }
}

Features binCategoryShards(const Schema& schema, const RowSource& source, const FeatureSettings& settings,
                           ThreadPool& pool) {
  BinningSettings binning = settings.binning;
  binning.minBinRows = kMinShardCategoryRows;
  Features features;
  std::vector<uint32_t> columns = settings.shardedColumns;
  for (; !columns.empty() && binning.categoryShard < kMaxCategoryShards; binning.categoryShard++) {
    const Features shard = binColumns(schema, columns, source, {}, binning, pool);
    columns.clear();
    for (const auto& feature : shard) {
      features.push_back(feature);
      if (feature->binValues.size() == kMaxValueBins) columns.push_back(feature->transform->getColumns()[0]);
    }
  }
  return features;
}

std::vector<double> predictSourceRows(const Model& model, const RowSource& source, ThreadPool& pool) {
  const size_t outputCount = model.getOutputCount();
  std::vector<double> scores;
  for (const RowSource::Part& part : source.parts) {
    if (part.rows.empty()) continue;
    const std::vector<double> tableScores = predictRaw(model, *part.table, pool);
    for (const uint32_t row : part.rows)
      scores.insert(scores.end(), &tableScores[row * outputCount],
                    &tableScores[row * outputCount] + outputCount);
  }
  return scores;
}

}  // namespace

BinnedTrainingData::BinnedTrainingData(TrainingSet set, std::vector<uint32_t> holdoutRows,
                                       const FeatureSettings& settings, std::span<const double> classWeights,
                                       Random random, ThreadPool& pool)
    : dataSpec_(set.dataSpec),
      initModel_(set.initModel),
      settings_(settings),
      trainRows_(std::move(set.rows)),
      validationRows_(set.validation ? std::move(set.validationRows) : std::move(holdoutRows)),
      hasValidationData_(set.validation != nullptr),
      initFoldCount_(set.initModelInfo.foldCount) {
  const LabeledDataset& validation = set.validation ? *set.validation : *set.dataset;
  if (dataSpec_->task == Task::Ranking) {
    sortRowsByQuery(trainRows_, set.dataset->metaInfo);
    sortRowsByQuery(validationRows_, validation.metaInfo);
  }
  metaInfo_ = set.dataset->metaInfo.selectRows(trainRows_);
  const RowSource source{{{{&set.dataset->features, trainRows_}, {&validation.features, validationRows_}}}};
  features_ =
      binColumnsCached(set.binCache.get(), dataSpec_->schema, source, metaInfo_.weights, settings, pool);
  refineDominantFeatures(features_, *dataSpec_, source, metaInfo_, settings, pool);
  std::ranges::move(binCategoryShards(dataSpec_->schema, source, settings, pool),
                    std::back_inserter(features_));
  std::erase_if(features_,
                [&](const auto& feature) { return feature->nonDefaultRowCount < settings.minLeafRows; });

  if (!validationRows_.empty()) metaInfo_.appendRows(validation.metaInfo.selectRows(validationRows_));
  if (!classWeights.empty()) {
    metaInfo_.weights.resize(metaInfo_.rowCount, 1);
    for (size_t row = 0; row < metaInfo_.rowCount; row++) {
      metaInfo_.weights[row] *= static_cast<float>(classWeights[static_cast<size_t>(metaInfo_.targets[row])]);
    }
  }
  if (initModel_) initScores_ = predictSourceRows(*initModel_, source, pool);
  if (initModel_ && validationRows_.empty() && isFoldBag(initModel_->getTreeEnsemble(), initFoldCount_))
    dataset_ = set.dataset;

  if (settings.targetEncoding.columns.empty()) {
    // The raw features are the largest allocation, and this may be the last reference to them.
    set = {};
    sharedData_ = assembleBinnedData({}, pool);
    return;
  }
  targetEncoder_.emplace(settings.targetEncoding, settings.binning, *dataSpec_, source, metaInfo_, random,
                         pool);
  features_.insert(features_.end(), targetEncoder_->getCountFeatures().begin(),
                   targetEncoder_->getCountFeatures().end());
}

std::shared_ptr<const BinnedData> BinnedTrainingData::assembleBinnedData(Features modelFeatures,
                                                                         ThreadPool& pool) const {
  const auto data = std::make_shared<BinnedData>();
  data->features = features_;
  std::ranges::move(modelFeatures, std::back_inserter(data->features));
  data->rowCount = metaInfo_.rowCount;
  data->trainRowCount = getTrainRowCount();
  if (settings_.usesHistograms)
    data->binMatrix = RowMajorBinMatrix(data->features, getTrainRowCount(), settings_.binning.storage, pool);
  return data;
}

std::shared_ptr<const BinnedData> BinnedTrainingData::getBinnedData(std::span<const uint32_t> rows,
                                                                    Random random, ThreadPool& pool) const {
  return targetEncoder_ ? assembleBinnedData(targetEncoder_->encodeRows(rows, random, pool), pool)
                        : sharedData_;
}

std::vector<double> BinnedTrainingData::computeMemberScores(size_t member, std::span<const uint32_t> rows,
                                                            ThreadPool& pool) const {
  Model model{.dataSpec = *dataSpec_,
              .outputStage = {initModel_->outputStage.link},
              .body = extractFoldMember(initModel_->getTreeEnsemble(), member, initFoldCount_)};
  // The stored target encodings include the targets of the member's validation rows.
  for (FeatureTransformPtr& transform : model.getTreeEnsemble().features) {
    if (targetEncoder_) targetEncoder_->restrictToRows(transform, rows);
  }
  return predictSourceRows(model, {{{{&dataset_->features, trainRows_}, {}}}}, pool);
}

std::vector<double> BinnedTrainingData::restoreRowOrder(std::span<const double> scores) const {
  const size_t outputCount = scores.size() / metaInfo_.rowCount;
  const size_t firstRow = hasValidationData_ ? getTrainRowCount() : 0;
  const auto getTableRow = [&](size_t row) {
    return row < getTrainRowCount() ? trainRows_[row] : validationRows_[row - getTrainRowCount()];
  };
  // For each table row, the number of scored rows that precede it.
  std::vector<uint32_t> indices;
  for (size_t row = firstRow; row < metaInfo_.rowCount; row++) {
    if (getTableRow(row) >= indices.size()) indices.resize(getTableRow(row) + 1);
    indices[getTableRow(row)] = 1;
  }
  std::exclusive_scan(indices.begin(), indices.end(), indices.begin(), 0U);
  std::vector<double> ordered((metaInfo_.rowCount - firstRow) * outputCount);
  for (size_t row = firstRow; row < metaInfo_.rowCount; row++) {
    for (size_t output = 0; output < outputCount; output++) {
      ordered[indices[getTableRow(row)] * outputCount + output] =
          scores[row * outputCount + output] - metaInfo_.getOffset(row);
    }
  }
  return ordered;
}

}  // namespace tabboost
