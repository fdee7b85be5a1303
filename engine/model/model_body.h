#pragma once

// What the alternatives of ModelBody (model/model.h) have in common.

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "transform/feature_transform.h"

namespace tabboost {

struct Model;
struct ModelRecord;

// Models that read the same columns.
using ModelLayer = std::vector<Model>;

struct ModelSummary {
  size_t outputCount = 0;
  // These two exclude the trees of member models.
  uint32_t roundCount = 0;
  size_t treeCount = 0;
  // Layers of member models.
  size_t layerCount = 0;
};

// Computes a body's raw scores, and may cache state between calls. The body must outlive it.
class RawPredictor {
 public:
  virtual ~RawPredictor() = default;
  // Returns [row][output], before offsets and the link function.
  virtual std::vector<double> predictRaw(const Table& table, ThreadPool& pool) = 0;
};

template <class Body>
concept ModelBodyType =
    requires(const Body& body, const InputColumns& inputColumns, std::vector<bool>& isColumnUsed,
             BinaryWriter& writer, std::span<const ModelLayer> stackLayers) {
      { body.getSummary() } -> std::same_as<ModelSummary>;
      { body.createPredictor() } -> std::same_as<std::unique_ptr<RawPredictor>>;
      // Throws InvalidModel unless prediction is safe on every table with these columns.
      body.validate(inputColumns);
      // Sets the flag of each column that can affect a prediction. Ignores columns past the last flag.
      body.markUsedColumns(isColumnUsed);
      // Calls writeModelRecord, passing on the layers of the stack whose final model this is, if any.
      // ModelRecord describes the inverse, `deserialize`.
      body.serialize(writer, stackLayers);
    };

}  // namespace tabboost
