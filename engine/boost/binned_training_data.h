#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "features/binned_data.h"
#include "features/target_encoder.h"
#include "learner/learner.h"

namespace tabboost {

struct FeatureSettings {
  BinningSettings binning;
  // The columns on which trees split directly.
  std::vector<uint32_t> columns;
  // Categorical columns with more categories than bins. Their frequent categories are divided into shards of
  // kMaxValueBins, with one feature per shard.
  std::vector<uint32_t> shardedColumns;
  TargetEncodingSettings targetEncoding;
  // Whether the split finder needs BinnedData::binMatrix.
  bool usesHistograms = true;
  // Features with fewer rows than this outside their most frequent bin are dropped.
  size_t minLeafRows = 0;
  // The maximum number of dominant features that get kMaxValueBins bins, if binning.maxBins is lower.
  size_t fineColumnCount = 0;
};

// Caches binned features across learners that train on the same rows. Not thread-safe.
struct BinCache {
  struct Key {
    BinningSettings binning;
    std::vector<uint32_t> columns;
    std::array<const Table*, 2> tables;
    std::array<std::vector<uint32_t>, 2> rows;
    std::vector<float> weights;
    bool operator==(const Key&) const = default;
  };
  std::vector<std::pair<Key, Features>> entries;
};

// The labels and binned features of a training set (like LightGBM's Dataset): training rows first, then
// validation rows. All members of a bag share one instance.
class BinnedTrainingData {
 public:
  // `holdoutRows` are the validation rows in set.dataset, used if set.validation is null. `classWeights` is
  // [classCount] or empty.
  BinnedTrainingData(TrainingSet set, std::vector<uint32_t> holdoutRows, const FeatureSettings& settings,
                     std::span<const double> classWeights, Random random, ThreadPool& pool);

  const DataSpec& getDataSpec() const { return *dataSpec_; }
  const Model* getInitModel() const { return initModel_.get(); }
  const MetaInfo& getMetaInfo() const { return metaInfo_; }
  size_t getTrainRowCount() const { return trainRows_.size(); }
  // The raw scores of the initial model, [row][output], or empty.
  const std::vector<double>& getInitScores() const { return initScores_; }
  // Whether the initial model is a k-fold bag with `foldCount` members that can be continued separately.
  bool canResumeFolds(size_t foldCount) const { return dataset_ != nullptr && foldCount == initFoldCount_; }
  // The raw scores of one such member, with target encodings computed from its training `rows` only.
  std::vector<double> computeMemberScores(size_t member, std::span<const uint32_t> rows,
                                          ThreadPool& pool) const;

  // The features for a model that trains on `rows`; only target encodings depend on `rows`.
  std::shared_ptr<const BinnedData> getBinnedData(std::span<const uint32_t> rows, Random random,
                                                  ThreadPool& pool) const;

  // Converts scores, [row][output], to the row order of Learner::getOutOfFoldScores(), and subtracts the
  // offsets.
  std::vector<double> restoreRowOrder(std::span<const double> scores) const;

 private:
  std::shared_ptr<const BinnedData> assembleBinnedData(Features modelFeatures, ThreadPool& pool) const;

  std::shared_ptr<const DataSpec> dataSpec_;
  std::shared_ptr<const Model> initModel_;
  FeatureSettings settings_;
  std::vector<uint32_t> trainRows_;
  std::vector<uint32_t> validationRows_;
  bool hasValidationData_;
  size_t initFoldCount_;
  // Retained only to resume a k-fold bag.
  std::shared_ptr<const LabeledDataset> dataset_;
  MetaInfo metaInfo_;
  std::vector<double> initScores_;
  Features features_;
  std::optional<OrderedTargetEncoder> targetEncoder_;
  // Null if each model has its own target encodings.
  std::shared_ptr<const BinnedData> sharedData_;
};

}  // namespace tabboost
