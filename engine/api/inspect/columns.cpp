#include "api/inspect/columns.h"

#include <algorithm>
#include <numeric>

#include "api/inspect/single_column.h"
#include "features/bundling.h"
#include "features/target_encoder.h"

namespace tabboost::api {
namespace {

std::vector<std::vector<uint32_t>> buildConflictGraph(std::span<const Feature> features, size_t rowCount) {
  std::vector<std::vector<uint32_t>> nonDefaultFeatures(rowCount);
  for (uint32_t index = 0; index < features.size(); index++) {
    features[index].column.forEachNonDefault(
        0, rowCount, [&](uint32_t row, uint32_t) { nonDefaultFeatures[row].push_back(index); });
  }
  std::vector graph(features.size(), std::vector<uint32_t>(features.size()));
  for (const std::vector<uint32_t>& rowFeatures : nonDefaultFeatures) {
    for (const uint32_t first : rowFeatures) {
      for (const uint32_t second : rowFeatures) graph[first][second] += first != second ? 1 : 0;
    }
  }
  return graph;
}

std::vector<double> repeatTwice(const std::vector<double>& values) {
  std::vector<double> repeated = values;
  repeated.insert(repeated.end(), values.begin(), values.end());
  return repeated;
}

}  // namespace

BundlesInspection inspectBundles(const std::vector<std::vector<double>>& columns, double conflictRate) {
  const size_t rowCount = columns.front().size();
  BundlesInspection result;
  std::vector<Feature> features;
  for (const std::vector<double>& column : columns) {
    features.push_back(binNumericalColumn(column, {}));
    result.rowBins.push_back(getRowBins(features.back(), rowCount));
  }
  result.conflictGraph = buildConflictGraph(features, rowCount);

  BundlingReport report;
  bundleFeatures(features, rowCount, conflictRate, &report);
  result.order = std::move(report.order);
  for (const BundlingReport::Bundle& bundle : report.bundles) {
    result.bundles.push_back({bundle.members,
                              bundle.offsets,
                              static_cast<uint32_t>(bundle.conflictCount),
                              {bundle.bytes->begin(), bundle.bytes->end()}});
  }
  return result;
}

// The encoder gets two copies of the rows and trains on the first, so it encodes the second like new data.
TargetEncodingInspection inspectTargetEncoding(const TargetEncodingQuery& query) {
  const size_t rowCount = query.targets.size();
  const MetaInfo metaInfo{.rowCount = 2 * rowCount, .targets = repeatTwice(query.targets)};
  const Table table{metaInfo.rowCount, {Column::fromValues(repeatTwice(query.categoryCodes))}};
  const DataSpec dataSpec{.schema = {{.kind = ColumnKind::Category,
                                      .categories = std::vector<std::string>(query.categoryCount)}}};
  const std::vector<uint32_t> rows = makeIndexRange(metaInfo.rowCount);
  RowSource source;
  source.parts[0] = {&table, rows};
  ThreadPool pool;
  Random random(query.seed);
  const OrderedTargetEncoder encoder({.columns = {0}, .priorRows = query.priorRows}, {.useRankBins = true},
                                     dataSpec, source, metaInfo, random, pool);
  const Features encoded = encoder.encodeRows(std::span(rows).first(rowCount), random, pool);

  // The encoder centers the target, divides it by its largest deviation, and omits a constant feature.
  const double mean =
      std::accumulate(query.targets.begin(), query.targets.end(), 0.0) / static_cast<double>(rowCount);
  const auto [minTarget, maxTarget] = std::ranges::minmax(query.targets);
  const double scale = std::max(maxTarget - mean, mean - minTarget);
  std::vector<double> values(metaInfo.rowCount, mean);
  if (!encoded.empty()) {
    const std::vector<uint32_t> rowBins = getRowBins(*encoded[0], metaInfo.rowCount);
    for (const uint32_t row : rows) values[row] += encoded[0]->binValues[rowBins[row] - 1] * scale;
  }
  const auto secondCopy = values.begin() + static_cast<ptrdiff_t>(rowCount);
  return {mean, random.makePermutation(rowCount), {values.begin(), secondCopy}, {secondCopy, values.end()}};
}

}  // namespace tabboost::api
