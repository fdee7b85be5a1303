#pragma once

#include "data/data_spec.h"
#include "data/meta_info.h"
#include "data/table.h"

namespace tabboost {

// The rows that a DataSpec describes.
struct LabeledDataset {
  Table features;
  MetaInfo metaInfo;
};

}  // namespace tabboost
