// The inspect module: single steps of training on small inputs, loaded on demand. The JavaScript field names
// are those of web/lib/inspect/types.ts.

#include "api/inspect/boosting.h"
#include "api/inspect/columns.h"
#include "api/inspect/splits.h"
#include "wasm/binding.h"

namespace tabboost::wasm {

template <>
struct Converter<api::InspectedSampler> : EnumConverter<api::InspectedSampler, api::kInspectedSamplerNames> {
};

EMSCRIPTEN_BINDINGS(inspect) {
  bindStandardTypes();

  bindStruct<api::LossQuery>("LossQuery")
      .field("loss", &api::LossQuery::loss)
      .field("targets", &api::LossQuery::targets)
      .field("scores", &api::LossQuery::scores)
      .field("quantile", &api::LossQuery::quantile)
      .field("huberDelta", &api::LossQuery::huberDelta)
      .field("tweediePower", &api::LossQuery::tweediePower);
  bindStruct<api::LossInspection>("LossInspection")
      .field("constant", &api::LossInspection::baseScore)
      .field("metric", &api::LossInspection::metricName)
      .field("value", &api::LossInspection::metricValue)
      .field("gradients", &api::LossInspection::gradients)
      .field("hessians", &api::LossInspection::hessians);
  bindFunction<&api::inspectLoss>("inspectLoss(query)");

  bindStruct<api::LineSearchInspection>("LineSearchInspection")
      .field("means", &api::LineSearchInspection::meanResiduals)
      .field("multiplier", &api::LineSearchInspection::treeStepSize)
      .field("best", &api::LineSearchInspection::optimalLeafValues);
  bindFunction<&api::inspectLineSearch>("inspectLineSearch(query, leafIndices)");

  bindEnum<api::InspectedSampler>();
  bindStruct<api::SampleQuery>("SampleQuery")
      .field("gradients", &api::SampleQuery::gradients)
      .field("hessians", &api::SampleQuery::hessians)
      .field("sampling", &api::SampleQuery::sampler)
      .field("sampleRate", &api::SampleQuery::sampleRate)
      .field("gossTop", &api::SampleQuery::gossTop)
      .field("gossRest", &api::SampleQuery::gossRest)
      .field("seed", &api::SampleQuery::seed);
  bindStruct<api::SampleInspection>("SampleInspection")
      .field("rows", &api::SampleInspection::rows)
      .field("factors", &api::SampleInspection::weights);
  bindFunction<&api::inspectSample>("inspectSample(query)");

  bindStruct<api::SplitsQuery>("SplitsQuery")
      .field("values", &api::SplitsQuery::values)
      .field("gradients", &api::SplitsQuery::gradients)
      .field("hessians", &api::SplitsQuery::hessians)
      .field("l2", &api::SplitsQuery::l2);
  bindStruct<api::SplitsInspection>("SplitsInspection")
      .field("thresholds", &api::SplitsInspection::thresholds)
      .field("missingLeft", &api::SplitsInspection::missingLeftGains)
      .field("missingRight", &api::SplitsInspection::missingRightGains)
      .field("gains", &api::SplitsInspection::gains);
  bindFunction<&api::inspectSplits>("inspectSplits(query)");

  bindStruct<api::BinsInspection>("BinsInspection")
      .field("thresholds", &api::BinsInspection::thresholds)
      .field("bins", &api::BinsInspection::rowBins);
  bindFunction<&api::inspectBins>("inspectBins(values, maxBins)");

  bindStruct<api::SketchEntry>("SketchEntry")
      .field("value", &api::SketchEntry::value)
      .field("leastBelow", &api::SketchEntry::minRank)
      .field("mostThrough", &api::SketchEntry::maxRank);
  bindStruct<api::SketchInspection>("SketchInspection")
      .field("entries", &api::SketchInspection::entries)
      .field("thresholds", &api::SketchInspection::thresholds)
      .field("totalWeight", &api::SketchInspection::totalWeight);
  bindFunction<&api::inspectSketch>("inspectSketch(values, weights, intervalCount)");

  bindStruct<api::ColumnBundle>("ColumnBundle")
      .field("members", &api::ColumnBundle::members)
      .field("offsets", &api::ColumnBundle::offsets)
      .field("conflicts", &api::ColumnBundle::conflictCount)
      .field("bins", &api::ColumnBundle::rowBins);
  bindStruct<api::BundlesInspection>("BundlesInspection")
      .field("bins", &api::BundlesInspection::rowBins)
      .field("conflicts", &api::BundlesInspection::conflictGraph)
      .field("order", &api::BundlesInspection::order)
      .field("bundles", &api::BundlesInspection::bundles);
  bindFunction<&api::inspectBundles>("inspectBundles(columns, conflictRate)");

  bindStruct<api::TargetEncodingQuery>("TargetEncodingQuery")
      .field("categoryCodes", &api::TargetEncodingQuery::categoryCodes)
      .field("categoryCount", &api::TargetEncodingQuery::categoryCount)
      .field("targets", &api::TargetEncodingQuery::targets)
      .field("priorRows", &api::TargetEncodingQuery::priorRows)
      .field("seed", &api::TargetEncodingQuery::seed);
  bindStruct<api::TargetEncodingInspection>("TargetEncodingInspection")
      .field("prior", &api::TargetEncodingInspection::prior)
      .field("order", &api::TargetEncodingInspection::permutation)
      .field("ordered", &api::TargetEncodingInspection::orderedValues)
      .field("whole", &api::TargetEncodingInspection::finalValues);
  bindFunction<&api::inspectTargetEncoding>("inspectTargetEncoding(query)");
}

}  // namespace tabboost::wasm
