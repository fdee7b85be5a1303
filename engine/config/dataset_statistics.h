#pragma once

#include <cstddef>

#include "data/labeled_dataset.h"

namespace tabboost {

// Everything that presets, defaults and validation may depend on, other than the options.
struct DatasetStatistics {
  Task task = Task::Regression;
  size_t rowCount = 0;
  size_t columnCount = 0;
  size_t outputCount = 1;
  // An estimate of the fraction of cells that are not zero.
  double density = 1;
  double meanWeight = 1;
  // The fraction of columns that individually predict the target. 1 unless needsInformativeFraction.
  double informativeFraction = 1;
  // The user gave a separate validation set.
  bool hasValidationSet = false;
  // Validation is by time.
  bool hasTimes = false;

  // Of the model in the option `init`; 0 if there is none or the value is unknown.
  size_t initRoundCount = 0;
  size_t initFoldCount = 0;
  double initLearningRate = 0;
};

}  // namespace tabboost
