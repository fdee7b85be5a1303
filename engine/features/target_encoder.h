#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/random.h"
#include "base/thread_pool.h"
#include "data/labeled_dataset.h"
#include "features/bin_mapper.h"
#include "features/category_keys.h"

namespace tabboost {

struct TargetEncodingSettings {
  // Categorical columns.
  std::vector<uint32_t> columns;
  size_t maxCrossCount = 0;
  // As in CatBoost: binarize a numerical target at its median, and make one encoding for each prior in {0,
  // 0.5, 1}. Otherwise there is one encoding, whose prior is the target mean.
  bool useFixedPriors = false;
  double priorRows = 1;
  // Empirical Bayes: lower `priorRows` when the between-key variance is large relative to the within-key
  // variance.
  bool estimatesPriorRows = false;
  size_t maxBins = 32;
  // Keys with fewer training rows are encoded as unseen, except in a single column with at most
  // `maxExemptCategories` categories.
  size_t minKeyRows = 1;
  size_t maxExemptCategories = 0;
};

// Ordered target encoding (CatBoost's ordered target statistics; Prokhorenkova et al. 2018). A training row
// is encoded from the targets of the entities that precede it in a random permutation, never from its own
// entity. Any other row is encoded from all training rows.
class OrderedTargetEncoder {
 public:
  OrderedTargetEncoder(const TargetEncodingSettings& settings, const BinningSettings& binning,
                       const DataSpec& dataSpec, const RowSource& source, const MetaInfo& metaInfo,
                       Random random, ThreadPool& pool);

  // Count encodings. They use no target, so all members of an ensemble can share them.
  const Features& getCountFeatures() const { return countFeatures_; }
  // Returns the encoded features for a model trained on `rows`. Their transforms still use all training rows.
  Features encodeRows(std::span<const uint32_t> rows, Random random, ThreadPool& pool) const;
  // If the transform is one of this encoder's, recomputes its lookup table from `rows` only.
  void restrictToRows(FeatureTransformPtr& transform, std::span<const uint32_t> rows) const;

 private:
  struct Encoding {
    size_t keysIndex = 0;
    size_t targetIndex = 0;
    double prior = 0;
    double priorRows = 0;
    FeatureTransformPtr transform;
  };
  struct WeightedSum {
    double sum = 0;
    double weight = 0;
  };
  void prepareEncodedTargets(const DataSpec& dataSpec);
  void poolRareKeys(const DataSpec& dataSpec);
  // The weight of the prior, in rows: the variance within keys over the variance between them.
  double estimatePriorRows(size_t keysIndex, size_t targetIndex) const;
  FeatureTransformPtr makeTransform(const Encoding& encoding, std::span<const uint32_t> rows) const;
  // Reorders `rows` so that each entity's are consecutive, and entities keep the order of their first rows.
  void groupByEntity(std::vector<uint32_t>& rows) const;
  // Calls visit(rows) for each entity. `order` must come from groupByEntity().
  void forEachEntity(std::span<const uint32_t> order, const auto& visit) const;
  // Writes the ordered encoding of each row of `order` to `orderedValues` (if not null), and returns each
  // key's final value.
  std::vector<float> accumulateOrdered(const Encoding& encoding, std::span<const uint32_t> order,
                                       float* orderedValues) const;
  Features binFeatures(size_t count, ThreadPool& pool, const auto& computeValues) const;

  TargetEncodingSettings settings_;
  BinningSettings binning_;
  BinningRows rows_;
  const MetaInfo& metaInfo_;
  std::vector<CategoryKeys> keys_;
  // [keysIndex][key]: whether the key is too rare to be encoded.
  std::vector<std::vector<bool>> isPooled_;
  // [target][training row], centered.
  std::vector<std::vector<double>> encodedTargets_;
  std::vector<double> means_;
  double meanWeight_ = 1;
  std::vector<Encoding> encodings_;
  Features countFeatures_;
};

}  // namespace tabboost
