#include "formats/export/export.h"

#include <algorithm>
#include <array>

#include "formats/json.h"
#include "formats/text_utils.h"
#include "transform/category_lookup.h"
#include "transform/date_parts.h"
#include "transform/identity.h"
#include "transform/zero_as_missing.h"

namespace tabboost {
namespace {

// The implementations of the transforms in exported models, each with the location of its code.
enum class ExportRuntime : uint8_t {
  Recipe,      // `derive` in the Python function `encode`, in exportFormats' usage text and docs/export.md
  JavaScript,  // `transforms` in runtime/model.mjs
  Python,      // `_TRANSFORMS` in runtime/model.py
  C,           // `model_apply_transform` in runtime/model.c
  Sql,         // sql_transforms.cpp
};

struct Exporter {
  std::string_view format;
  std::string (*serialize)(const Model& model);
  ExportRuntime runtime;
};

constexpr std::array kExporters{
    Exporter{"lightgbm", exportLightGbm, ExportRuntime::Recipe},
    Exporter{"xgboost", exportXgboost, ExportRuntime::Recipe},
    Exporter{"onnx", exportOnnx, ExportRuntime::Recipe},
    Exporter{"js", exportJavaScript, ExportRuntime::JavaScript},
    Exporter{"python", exportPython, ExportRuntime::Python},
    Exporter{"c", exportC, ExportRuntime::C},
    Exporter{"sql", exportSql, ExportRuntime::Sql},
};

struct TransformSupport {
  const TransformType* type;
  // [ExportRuntime]
  std::array<bool, 5> isImplemented;
};

// A transform with no row is saved in the model file only. Each row needs a feature in
// tests/fixtures/conformance.json.
// clang-format off
constexpr std::array<TransformSupport, 7> kTransformSupport{{
    //                           Recipe JS    Python C     SQL
    {&kIdentityTransform,       {true,  true, true,  true, true}},
    {&kYearTransform,           {true,  true, true,  true, true}},
    {&kMonthTransform,          {true,  true, true,  true, true}},
    {&kWeekdayTransform,        {true,  true, true,  true, true}},
    {&kHourTransform,           {true,  true, true,  true, true}},
    {&kCategoryLookupTransform, {true,  true, true,  true, true}},
    {&kZeroAsMissingTransform,  {true,  true, true,  true, true}},
}};
// clang-format on

bool isTransformSupported(const Exporter& exporter, const TransformType& type) {
  return std::ranges::any_of(kTransformSupport, [&](const TransformSupport& support) {
    return *support.type == type && support.isImplemented[static_cast<size_t>(exporter.runtime)];
  });
}

void checkTransformSupport(const Exporter& exporter, const FeatureTransform& transform,
                           const Schema& schema) {
  if (isTransformSupported(exporter, transform.getType())) return;
  std::string alternatives = "'json'";
  for (const Exporter& other : kExporters) {
    if (isTransformSupported(other, transform.getType())) alternatives += concat(", '", other.format, '\'');
  }
  const auto quoteColumn = [&](uint32_t column) { return quoteForMessage(schema[column].name); };
  throwError(ErrorCode::Unsupported, "Export format '", exporter.format, "' does not support the transform '",
             transform.getType().displayName, "', which the model applies to ",
             joinElements(transform.getColumns(), " and ", quoteColumn),
             ". Formats that support it: ", alternatives, '.');
}

}  // namespace

std::string exportModel(const Model& model, std::string_view format) {
  const TreeEnsemble& ensemble = requireTreeEnsemble(model, "be exported to any format but 'json'");
  const auto exporter = std::ranges::find(kExporters, format, &Exporter::format);
  if (exporter == kExporters.end())
    throwError(ErrorCode::InvalidOption, "Unknown export format '", format, "'.");
  for (const FeatureTransformPtr& transform : ensemble.features)
    checkTransformSupport(*exporter, *transform, model.dataSpec.schema);
  return exporter->serialize(model);
}

}  // namespace tabboost
