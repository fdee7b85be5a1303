#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "api/loaded_model.h"
#include "data/folds.h"
#include "learner/learner.h"
#include "model/model_metadata.h"
#include "training/task_inference.h"

namespace tabboost::api {

// In the order of TargetScale.
inline constexpr std::array<std::string_view, 3> kTargetScaleNames{"unknown", "nominal", "ordinal"};

struct LeakReport {
  std::string column;
  std::string message;
};

// The input of a TrainingSession. It takes ownership of the data, so that training can free the raw feature
// values once they are binned.
class TrainingData {
 public:
  TrainingData(DataSpec&& dataSpec, Table&& table, MetaInfo&& metaInfo);

  void setValidationData(Table&& table, MetaInfo&& metaInfo);
  // Training continues from a copy of `model`. `details` is the JSON of its ModelMetadata.
  void setInitModel(const LoadedModel& model, const std::string& details);

  // A holdout split, made as training makes its own. With `autoGroup`, duplicate rows, and rows that share an
  // identifier, stay on one side.
  RowSplit splitRows(double testFraction, uint32_t seed, bool autoGroup);
  // Target leakage: the features that are unlikely to be known at prediction time.
  std::vector<LeakReport> findLeaks();
  // Whether the classes of a multiclass target are ordered.
  TargetScale inferTargetScale();

 private:
  friend class TrainingSession;

  TrainingSet set_;
  // The init model's rounds, without any that early stopping discarded.
  std::vector<RoundReport> initHistory_;
};

}  // namespace tabboost::api
