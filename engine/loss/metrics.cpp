#include "loss/metrics.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <limits>

#include "base/buffer.h"
#include "base/error.h"
#include "base/sort.h"
#include "loss/ndcg.h"
#include "loss/pointwise.h"
#include "model/predict.h"

namespace tabboost {
namespace {

constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();
constexpr double kMinProbability = 1e-15;

// The predictions and targets of the evaluated rows. A multiclass target is one-hot encoded. The single
// output of a binary task refers to the positive class.
class PredictionSet {
 public:
  PredictionSet(const MetricInput& metricInput, size_t rankCutoff)
      : input(metricInput),
        rowCount(metricInput.rows.size()),
        outputCount(metricInput.outputCount),
        isMulticlass(metricInput.dataSpec.task == Task::Multiclass),
        cutoff(rankCutoff),
        isFlipped_(!isMulticlass && metricInput.decision && metricInput.decision->positiveClass == 0),
        targetStride_(metricInput.metaInfo.getTargetCount() > 1 ? metricInput.metaInfo.rowCount : 0),
        predictions_(multiplyChecked(rowCount, outputCount)) {
    for (size_t output = 0; output < outputCount; output++) {
      for (size_t i = 0; i < rowCount; i++)
        predictions_[i * outputCount + output] = input.scores[output][input.rows[i]];
    }
    applyLink(input.link, outputCount, predictions_);
    if (isFlipped_)
      std::ranges::transform(predictions_, predictions_.begin(), [](double p) { return 1 - p; });
  }

  double getWeight(size_t i) const { return input.metaInfo.getWeight(input.rows[i]); }
  double getPrediction(size_t i, size_t output) const { return predictions_[i * outputCount + output]; }
  double getTarget(size_t i, size_t output) const {
    const double target = input.metaInfo.targets[output * targetStride_ + input.rows[i]];
    if (isFlipped_) return 1 - target;
    return isMulticlass ? static_cast<double>(target == static_cast<double>(output)) : target;
  }
  size_t getTrueClass(size_t i) const { return static_cast<size_t>(input.metaInfo.targets[input.rows[i]]); }
  bool isPredictedPositive(double probability) const {
    return input.decision ? probability >= input.decision->threshold : probability > 0.5;
  }
  size_t getPredictedClass(size_t i) const {
    const size_t positive = input.decision ? input.decision->positiveClass : outputCount;
    if (positive < outputCount && isPredictedPositive(getPrediction(i, positive))) return positive;
    size_t best = positive == 0 ? 1 : 0;
    for (size_t k = best + 1; k < outputCount; k++) {
      if (k != positive && getPrediction(i, k) > getPrediction(i, best)) best = k;
    }
    return best;
  }

  template <class Value>
  double averageOverRows(const Value& getValue) const {
    double sum = 0;
    double totalWeight = 0;
    for (size_t i = 0; i < rowCount; i++) {
      sum += getWeight(i) * getValue(i);
      totalWeight += getWeight(i);
    }
    return sum / totalWeight;
  }

  // Macro average. Skips outputs whose value is NaN, such as an absent class.
  template <class Value>
  double averageOverOutputs(const Value& getValue) const {
    double sum = 0;
    double count = 0;
    for (size_t output = 0; output < outputCount; output++) {
      const double outputValue = getValue(output);
      if (std::isnan(outputValue)) continue;
      sum += outputValue;
      count++;
    }
    return sum / count;
  }

  // The mean of getValue(target, prediction) over rows and outputs.
  template <class Value>
  double averagePointwise(const Value& getValue) const {
    return averageOverOutputs([&](size_t output) {
      return averageOverRows(
          [&](size_t i) { return getValue(getTarget(i, output), getPrediction(i, output)); });
    });
  }

  const MetricInput& input;
  size_t rowCount;
  size_t outputCount;
  bool isMulticlass;
  size_t cutoff;

 private:
  bool isFlipped_;
  size_t targetStride_;
  std::vector<double> predictions_;
};

double computeNegativeLogLikelihood(double probability) {
  return -std::log(std::clamp(probability, kMinProbability, 1.0));
}

double computeLogLoss(const PredictionSet& data) {
  if (data.isMulticlass)
    return data.averageOverRows(
        [&](size_t i) { return computeNegativeLogLikelihood(data.getPrediction(i, data.getTrueClass(i))); });
  return data.averagePointwise(
      [](double y, double p) { return computeNegativeLogLikelihood(y > 0 ? p : 1 - p); });
}

double computeAccuracy(const PredictionSet& data) {
  if (data.isMulticlass)
    return data.averageOverRows([&](size_t i) { return data.getPredictedClass(i) == data.getTrueClass(i); });
  return data.averagePointwise([&](double y, double p) { return data.isPredictedPositive(p) == (y > 0); });
}

double computeF1(const PredictionSet& data) {
  std::vector<size_t> predictedClasses(data.isMulticlass ? data.rowCount : 0);
  for (size_t i = 0; i < predictedClasses.size(); i++) predictedClasses[i] = data.getPredictedClass(i);
  return data.averageOverOutputs([&](size_t output) {
    const auto getPredictedIndicator = [&](size_t i) -> double {
      return data.isMulticlass ? predictedClasses[i] == output
                               : data.isPredictedPositive(data.getPrediction(i, output));
    };
    return 2 * data.averageOverRows([&](size_t i) {
      return getPredictedIndicator(i) * data.getTarget(i, output);
    }) / data.averageOverRows([&](size_t i) { return getPredictedIndicator(i) + data.getTarget(i, output); });
  });
}

struct CurveAreas {
  double roc;
  double precisionRecall;
};

// Integrates the ROC and precision-recall curves of one output by descending threshold, with ties as one
// step.
CurveAreas computeCurveAreas(const PredictionSet& data, size_t output) {
  struct Point {
    double prediction;
    float weight;
    bool isPositive;
  };
  std::vector<Point> points(data.rowCount);
  for (size_t i = 0; i < data.rowCount; i++) {
    points[i] = {data.getPrediction(i, output), static_cast<float>(data.getWeight(i)),
                 data.getTarget(i, output) > 0};
  }
  sortDescending(points, [](const Point& point) { return point.prediction; });
  double truePositives = 0;
  double falsePositives = 0;
  CurveAreas sums{};
  for (size_t i = 0; i < points.size();) {
    const double threshold = points[i].prediction;
    double tiedPositives = 0;
    double tiedNegatives = 0;
    do {
      (points[i].isPositive ? tiedPositives : tiedNegatives) += points[i].weight;
    } while (++i < points.size() && points[i].prediction == threshold);
    sums.roc += tiedNegatives * (truePositives + tiedPositives / 2);
    truePositives += tiedPositives;
    falsePositives += tiedNegatives;
    if (tiedPositives > 0)
      sums.precisionRecall += tiedPositives * truePositives / (truePositives + falsePositives);
  }
  return {sums.roc / (truePositives * falsePositives), sums.precisionRecall / truePositives};
}

double computeAuc(const PredictionSet& data) {
  return data.averageOverOutputs([&](size_t output) { return computeCurveAreas(data, output).roc; });
}

double computeAveragePrecision(const PredictionSet& data) {
  return data.averageOverOutputs(
      [&](size_t output) { return computeCurveAreas(data, output).precisionRecall; });
}

double square(double value) { return value * value; }

double computeMse(const PredictionSet& data) {
  return data.averagePointwise([](double y, double p) { return square(y - p); });
}

double computeRmse(const PredictionSet& data) { return std::sqrt(computeMse(data)); }

double computeBrierScore(const PredictionSet& data) {
  return computeMse(data) * static_cast<double>(data.isMulticlass ? data.outputCount : 1);
}

double computeMae(const PredictionSet& data) {
  return data.averagePointwise([](double y, double p) { return std::abs(y - p); });
}

double computeR2(const PredictionSet& data) {
  return data.averageOverOutputs([&](size_t output) {
    const double mean = data.averageOverRows([&](size_t i) { return data.getTarget(i, output); });
    const double variance =
        data.averageOverRows([&](size_t i) { return square(data.getTarget(i, output) - mean); });
    const double error = data.averageOverRows(
        [&](size_t i) { return square(data.getTarget(i, output) - data.getPrediction(i, output)); });
    return variance > 0 ? 1 - error / variance : kUndefined;
  });
}

double computeMeanPinballLoss(const PredictionSet& data) {
  std::vector<double> quantiles = data.input.loss.quantiles;
  std::ranges::sort(quantiles);
  return data.averageOverOutputs([&](size_t output) {
    const double quantile = quantiles[output % quantiles.size()];
    return data.averageOverRows([&](size_t i) {
      return computePinballLoss(data.getTarget(i, output) - data.getPrediction(i, output), quantile);
    });
  });
}

double computeMeanHuberLoss(const PredictionSet& data) {
  const double delta = data.input.loss.huberDelta > 0 ? data.input.loss.huberDelta : 1;
  return data.averagePointwise([&](double y, double p) { return computeHuberLoss(y - p, delta); });
}

double computeMeanDeviance(const PredictionSet& data, double power) {
  return data.averagePointwise([&](double y, double p) {
    return TweediePoint(y, std::log(std::max(p, 0.0)), power).computeDeviance();
  });
}

double computePoissonDeviance(const PredictionSet& data) { return computeMeanDeviance(data, 1); }
double computeGammaDeviance(const PredictionSet& data) { return computeMeanDeviance(data, 2); }
double computeTweedieDeviance(const PredictionSet& data) {
  return computeMeanDeviance(data, data.input.loss.tweediePower);
}

// Each query is weighted by the mean weight of its rows.
double computeNdcg(const PredictionSet& data) {
  const std::vector<uint32_t>& groups = data.input.metaInfo.groups;
  if (groups.empty())
    throwError(ErrorCode::InvalidData,
               "The metric 'ndcg' requires the option group: the column of query ids.");
  std::vector<KeyIndexPair> order(data.rowCount);
  for (uint32_t i = 0; i < data.rowCount; i++) order[i] = {groups[data.input.rows[i]], i};
  sortKeyIndexPairs(order);
  double sum = 0;
  double totalWeight = 0;
  std::vector<RankedItem> items;
  for (size_t index = 0; index < order.size(); items.clear()) {
    double weight = 0;
    for (const double group = order[index].first; index < order.size() && order[index].first == group;
         index++) {
      const uint32_t i = order[index].second;
      items.push_back({data.getPrediction(i, 0), computeRelevanceGain(data.getTarget(i, 0)), i});
      weight += data.getWeight(i);
    }
    weight /= static_cast<double>(items.size());
    sum += weight * sortAndComputeNdcg(items, data.cutoff, computeIdealDcg(items, data.cutoff));
    totalWeight += weight;
  }
  return sum / totalWeight;
}

enum class MetricFamily : uint8_t { Classification, Regression, Ranking };

struct Metric {
  std::string_view name;
  // Lower case, without separators, each enclosed in spaces.
  std::string_view aliases;
  MetricFamily family;
  bool isHigherBetter;
  double (*compute)(const PredictionSet&);
};

constexpr std::array kMetrics{
    Metric{"logloss", " logloss binarylogloss multilogloss mlogloss crossentropy ",
           MetricFamily::Classification, false, computeLogLoss},
    Metric{"accuracy", " accuracy acc ", MetricFamily::Classification, true, computeAccuracy},
    Metric{"auc", " auc rocauc auroc ", MetricFamily::Classification, true, computeAuc},
    Metric{"averagePrecision", " averageprecision ap aucpr prauc ", MetricFamily::Classification, true,
           computeAveragePrecision},
    Metric{"f1", " f1 f1score f1macro ", MetricFamily::Classification, true, computeF1},
    Metric{"brier", " brier brierscore ", MetricFamily::Classification, false, computeBrierScore},
    Metric{"rmse", " rmse l2root rootmeansquarederror ", MetricFamily::Regression, false, computeRmse},
    Metric{"mse", " mse l2 squared meansquarederror ", MetricFamily::Regression, false, computeMse},
    Metric{"mae", " mae l1 absolute meanabsoluteerror ", MetricFamily::Regression, false, computeMae},
    Metric{"r2", " r2 r² rsquared r2score ", MetricFamily::Regression, true, computeR2},
    Metric{"quantile", " quantile pinball ", MetricFamily::Regression, false, computeMeanPinballLoss},
    Metric{"huber", " huber ", MetricFamily::Regression, false, computeMeanHuberLoss},
    Metric{"poisson", " poisson poissondeviance ", MetricFamily::Regression, false, computePoissonDeviance},
    Metric{"gamma", " gamma gammadeviance ", MetricFamily::Regression, false, computeGammaDeviance},
    Metric{"tweedie", " tweedie tweediedeviance ", MetricFamily::Regression, false, computeTweedieDeviance},
    Metric{"ndcg", " ndcg ", MetricFamily::Ranking, true, computeNdcg},
};

constexpr size_t kNoCutoff = std::numeric_limits<size_t>::max();

struct ParsedMetric {
  const Metric* metric;
  size_t cutoff;
};

ParsedMetric parseMetric(const std::string& name) {
  const size_t separatorIndex = std::min(name.find('@'), name.size());
  std::string key = " ";
  for (const char character : name.substr(0, separatorIndex)) {
    if (character != '_' && character != '-' && character != ' ')
      key += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
  }
  key += ' ';
  std::string knownNames;
  for (const Metric& metric : kMetrics) {
    knownNames += concat(metric.name, ", ");
    if (metric.aliases.find(key) == std::string_view::npos) continue;
    if (separatorIndex == name.size()) return {&metric, kNoCutoff};
    size_t cutoff = 0;
    const char* end = name.data() + name.size();
    const bool isFullyParsed = std::from_chars(name.data() + separatorIndex + 1, end, cutoff).ptr == end;
    if (metric.family == MetricFamily::Ranking && isFullyParsed && cutoff > 0) return {&metric, cutoff};
  }
  throwError(ErrorCode::InvalidOption, "The option metrics names an unknown metric, '", name,
             "'. Choose from ", knownNames, "or ndcg@k.");
}

}  // namespace

std::string getCanonicalMetricName(const std::string& name) {
  const auto [metric, cutoff] = parseMetric(name);
  return cutoff == kNoCutoff ? std::string(metric->name) : concat(metric->name, '@', cutoff);
}

void validateMetric(const std::string& name, const DataSpec& dataSpec) {
  const MetricFamily family = parseMetric(name).metric->family;
  const bool isCompatible = family == MetricFamily::Ranking
                                ? dataSpec.task == Task::Ranking
                                : (family == MetricFamily::Classification) == isClassification(dataSpec.task);
  if (!isCompatible)
    throwError(ErrorCode::IncompatibleOptions, "The metric '", name, "' is incompatible with a ",
               getTaskName(dataSpec.task), " task.");
}

bool isHigherBetter(const std::string& name) { return parseMetric(name).metric->isHigherBetter; }

double computeMetric(const std::string& name, const MetricInput& input) {
  const auto [metric, cutoff] = parseMetric(name);
  return metric->compute(PredictionSet(input, cutoff));
}

}  // namespace tabboost
