#include "features/binning.h"

#include <algorithm>
#include <numeric>

#include "base/sort.h"
#include "features/bin_mapper.h"
#include "features/bundling.h"
#include "features/tile_copy.h"
#include "transform/identity.h"
#include "transform/registry.h"

namespace tabboost {
namespace {

constexpr size_t kCacheLineBytes = 64;
constexpr size_t kTileBytes = size_t{8} << 20;
constexpr uint32_t kUnused = UINT32_MAX;

// Bins a tile of adjacent columns at a time, so that a row-major matrix is read in whole cache lines.
template <class T>
class TileBinner {
 public:
  TileBinner(const RowSource& source, const BinningSettings& settings, BinningRows rows)
      : source_(source), binMapper_(settings, rows), stride_(roundUp(rows.rowCount, 1024) + 80) {}

  void loadTile(std::span<const uint32_t> columns) {
    constexpr size_t kRowsPerChunk = 128;
    tile_.reset(multiplyChecked(columns.size(), stride_));
    T* out = tile_.data();
    for (const RowSource::Part& part : source_.parts) {
      for (size_t first = 0; first < part.rows.size(); first += kRowsPerChunk) {
        const auto rows = part.rows.subspan(first, std::min(kRowsPerChunk, part.rows.size() - first));
        for (size_t i = 0; i < columns.size();) {
          i += copyToTile(*part.table, columns.subspan(i), rows, out + i * stride_ + first, stride_);
        }
      }
      out += part.rows.size();
    }
  }

  Feature binTileColumn(size_t index, bool isCategorical) {
    return binMapper_.binDenseColumn(tile_.data() + index * stride_, isCategorical);
  }

  Feature binDerivedFeature(const FeatureTransform& transform) {
    tile_.reset(stride_);
    std::ranges::transform(source_.readFeature(transform), tile_.data(),
                           [](double value) { return static_cast<T>(value); });
    return binTileColumn(0, false);
  }

  // rowIndexMaps[part][tableRow] is the row's index in the binned data, or kUnused.
  Feature binSparseColumn(uint32_t index, const std::array<std::vector<uint32_t>, 2>& rowIndexMaps,
                          bool isCategorical) {
    entries_.clear();
    for (size_t part = 0; part < rowIndexMaps.size(); part++) {
      if (source_.parts[part].rows.empty()) continue;
      const Column& column = source_.parts[part].table->columns[index];
      column.visitValues([&](const auto* values) {
        for (size_t entry = 0; entry < column.rowIndices.size(); entry++) {
          const uint32_t binnedRow = rowIndexMaps[part][column.rowIndices[entry]];
          if (binnedRow != kUnused && values[entry] != 0)
            entries_.emplace_back(binnedRow, static_cast<T>(values[entry]));
        }
      });
    }
    const auto getRow = [](const std::pair<uint32_t, T>& entry) { return entry.first; };
    if (!std::ranges::is_sorted(entries_, {}, getRow)) sortAscending(entries_, getRow);
    tile_.reset(entries_.size());
    rows_.resize(entries_.size());
    for (size_t i = 0; i < entries_.size(); i++) std::tie(rows_[i], tile_[i]) = entries_[i];
    return binMapper_.binSparseColumn(rows_, tile_.data(), 0, isCategorical);
  }

 private:
  const RowSource& source_;
  BinMapper<T> binMapper_;
  // Not a multiple of the page size, to avoid cache set conflicts between the tile's columns.
  size_t stride_;
  Buffer<T> tile_;
  std::vector<std::pair<uint32_t, T>> entries_;
  std::vector<uint32_t> rows_;
};

template <class Predicate>
bool holdsForAllColumns(const RowSource& source, std::span<const uint32_t> columns,
                        const Predicate& predicate) {
  return std::ranges::all_of(source.parts, [&](const RowSource::Part& part) {
    return part.rows.empty() || std::ranges::all_of(columns, [&](uint32_t column) {
             return predicate(part.table->columns[column]);
           });
  });
}

std::array<std::vector<uint32_t>, 2> buildRowIndexMaps(const RowSource& source) {
  std::array<std::vector<uint32_t>, 2> rowIndexMaps;
  uint32_t next = 0;
  for (size_t part = 0; part < rowIndexMaps.size(); part++) {
    if (source.parts[part].rows.empty()) continue;
    rowIndexMaps[part].assign(source.parts[part].table->rowCount, kUnused);
    for (const uint32_t row : source.parts[part].rows) rowIndexMaps[part][row] = next++;
  }
  return rowIndexMaps;
}

template <class T>
std::vector<Feature> binColumnsAs(const Schema& schema, std::span<const uint32_t> columns,
                                  const RowSource& source, BinningRows rows, const BinningSettings& settings,
                                  ThreadPool& pool) {
  const bool isSparse =
      holdsForAllColumns(source, columns, [](const Column& column) { return column.isSparse; });
  const bool isRowMajor =
      holdsForAllColumns(source, columns, [](const Column& column) { return column.stride > 1; });
  const auto rowIndexMaps = isSparse ? buildRowIndexMaps(source) : std::array<std::vector<uint32_t>, 2>{};
  const size_t maxTileWidth =
      std::max<size_t>(kTileBytes / sizeof(T) / rows.rowCount, rows.rowCount < 4'000'000 ? 2 : 1);
  const size_t tileWidth = isSparse     ? 64
                           : isRowMajor ? std::bit_floor(std::min(kCacheLineBytes / sizeof(T), maxTileWidth))
                                        : 1;

  std::vector<TileBinner<T>> binners;
  binners.reserve(pool.getConcurrency());
  for (size_t i = 0; i < pool.getConcurrency(); i++) binners.emplace_back(source, settings, rows);
  std::vector<std::vector<Feature>> tileFeatures(ceilDiv(columns.size(), tileWidth));
  pool.parallelForBlocks(columns.size(), tileWidth, [&](size_t first, size_t last, size_t worker) {
    TileBinner<T>& binner = binners[worker];
    const auto addFeature = [&](Feature feature, const FeatureTransformPtr& transform) {
      if (!feature.canSplit()) return;
      feature.transform = transform;
      tileFeatures[first / tileWidth].push_back(std::move(feature));
    };
    const auto tile = columns.subspan(first, last - first);
    if (!isSparse) binner.loadTile(tile);
    for (size_t i = 0; i < tile.size(); i++) {
      const bool isCategorical = schema[tile[i]].kind == ColumnKind::Category;
      addFeature(isSparse ? binner.binSparseColumn(tile[i], rowIndexMaps, isCategorical)
                          : binner.binTileColumn(i, isCategorical),
                 createIdentityTransform(tile[i]));
    }
    for (const uint32_t column : tile) {
      for (const FeatureTransformPtr& transform : deriveFeatures(schema[column], column))
        addFeature(binner.binDerivedFeature(*transform), transform);
    }
  });
  std::vector<Feature> features;
  for (std::vector<Feature>& tile : tileFeatures) std::ranges::move(tile, std::back_inserter(features));
  return features;
}

}  // namespace

Features binColumns(const Schema& schema, std::span<const uint32_t> columns, const RowSource& source,
                    std::span<const float> weights, const BinningSettings& settings, ThreadPool& pool) {
  const BinningRows rows{source.getRowCount(), source.getTrainRowCount(), weights,
                         std::accumulate(weights.begin(), weights.end(), 0.0)};
  // Prediction computes derived features in double precision, so binning must not round them.
  const bool fitsFloat =
      holdsForAllColumns(source, columns,
                         [](const Column& column) { return column.type != ValueType::Float64; }) &&
      std::ranges::all_of(columns,
                          [&](uint32_t column) { return deriveFeatures(schema[column], column).empty(); });
  std::vector<Feature> binned = fitsFloat
                                    ? binColumnsAs<float>(schema, columns, source, rows, settings, pool)
                                    : binColumnsAs<double>(schema, columns, source, rows, settings, pool);
  // In a denser table most columns conflict, and exclusive feature bundling would cost more than it saves.
  uint64_t nonDefaultCount = 0;
  for (const Feature& feature : binned) nonDefaultCount += feature.nonDefaultRowCount;
  const bool isSparseEnough =
      settings.conflictRate > 0 || nonDefaultCount * 6 < uint64_t{rows.trainRowCount} * binned.size();
  if (settings.useBundling && !settings.useRankBins && isSparseEnough)
    bundleFeatures(binned, rows.rowCount, settings.conflictRate);
  Features features;
  for (Feature& feature : binned) features.push_back(std::make_shared<const Feature>(std::move(feature)));
  return features;
}

}  // namespace tabboost
