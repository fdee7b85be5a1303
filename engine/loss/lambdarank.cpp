#include <algorithm>
#include <array>

#include "loss/loss_factories.h"
#include "loss/ndcg.h"

namespace tabboost {
namespace {

// LightGBM's lambdarank_truncation_level: only pairs with an item in the top ranks are used, so the cost is
// linear in the query size.
constexpr size_t kTruncationLevel = 30;

// LambdaRank (Burges 2006), with LightGBM's two normalizations: by score difference and by the query's lambda
// sum.
class LambdaRankLoss final : public Loss {
 public:
  explicit LambdaRankLoss(const MetaInfo& metaInfo) : rowResults_(metaInfo.rowCount) {
    for (size_t row = 0; row < metaInfo.rowCount; row++) {
      items_.push_back({0, computeRelevanceGain(metaInfo.targets[row]), row});
      if (row == 0 || metaInfo.groups[row] != metaInfo.groups[row - 1]) queries_.push_back({.firstRow = row});
      queries_.back().rowCount++;
    }
    for (Query& query : queries_) {
      query.idealDcg = computeIdealDcg(getItems(query), query.rowCount);
      query.truncatedIdealDcg = computeIdealDcg(getItems(query), kTruncationLevel);
      while (discounts_.size() < query.rowCount) discounts_.push_back(computeRankDiscount(discounts_.size()));
    }
  }

  size_t getOutputCount() const override { return 1; }
  Link getLink() const override { return Link::Identity; }
  std::string getMetricName() const override { return "ndcg"; }
  double computeMetricValue(double meanRowLoss) const override { return 1 - meanRowLoss; }
  double getMaxDeltaStep() const override { return 10; }
  std::vector<double> computeBaseScores(std::span<const float> /*weights*/) const override { return {0.0}; }

  void prepareIteration(ColumnMajorView<const double> scores, std::span<const float> weights,
                        ThreadPool& pool) override {
    // NDCG is a mean over queries, but the caller averages over rows, separately for the training and
    // validation subsets. Each query's loss is distributed over its rows so that the two means are equal.
    const auto getSubsetIndex = [&](const Query& query) -> size_t {
      return query.firstRow < weights.size() && weights[query.firstRow] > 0 ? 1 : 0;
    };
    std::array<double, 2> rowCounts{};
    std::array<double, 2> queryCounts{};
    for (const Query& query : queries_) {
      rowCounts[getSubsetIndex(query)] += static_cast<double>(query.rowCount);
      queryCounts[getSubsetIndex(query)]++;
    }
    pool.parallelForBlocks(queries_.size(), 16, [&](size_t begin, size_t end, size_t /*worker*/) {
      for (const Query& query : std::span(queries_).subspan(begin, end - begin)) {
        const std::span<RankedItem> items = getItems(query);
        for (RankedItem& item : items) item.score = scores[0][item.row];
        const double loss = 1 - sortAndComputeNdcg(items, query.rowCount, query.idealDcg);
        const double rowFactor = rowCounts[getSubsetIndex(query)] / queryCounts[getSubsetIndex(query)] /
                                 static_cast<double>(query.rowCount);
        for (const RankedItem& item : items) rowResults_[item.row] = {0, 0, loss * rowFactor};
        if (query.truncatedIdealDcg > 0) accumulatePairGradients(items, query.truncatedIdealDcg);
      }
    });
  }

  void computeGradients(ColumnMajorView<const double> /*scores*/, size_t begin, size_t end,
                        ColumnMajorView<float> gradients, ColumnMajorView<float> hessians,
                        double* rowLosses) const override {
    for (size_t row = begin; row < end; row++) {
      gradients[0][row] = static_cast<float>(rowResults_[row].gradient);
      hessians[0][row] = static_cast<float>(rowResults_[row].hessian);
      rowLosses[row - begin] = rowResults_[row].loss;
    }
  }

 private:
  struct Query {
    size_t firstRow = 0;
    size_t rowCount = 0;
    double idealDcg = 0;
    double truncatedIdealDcg = 0;
  };
  struct RowResult {
    double gradient = 0;
    double hessian = 0;
    double loss = 0;
  };

  std::span<RankedItem> getItems(const Query& query) {
    return std::span(items_).subspan(query.firstRow, query.rowCount);
  }

  void accumulatePairGradients(std::span<const RankedItem> ranked, double idealDcg) {
    const bool allTied = ranked.front().score == ranked.back().score;
    double lambdaSum = 0;
    for (size_t i = 0; i < std::min(kTruncationLevel, ranked.size()); i++) {
      for (size_t j = i + 1; j < ranked.size(); j++) {
        if (ranked[i].gain == ranked[j].gain) continue;
        const bool isCorrectOrder = ranked[i].gain > ranked[j].gain;
        const RankedItem& moreRelevant = ranked[isCorrectOrder ? i : j];
        const RankedItem& lessRelevant = ranked[isCorrectOrder ? j : i];
        const double scoreDifference = moreRelevant.score - lessRelevant.score;
        double deltaNdcg =
            (moreRelevant.gain - lessRelevant.gain) * (discounts_[i] - discounts_[j]) / idealDcg;
        if (!allTied) deltaNdcg /= 0.01 + std::abs(scoreDifference);
        const double swapProbability = 1 / (1 + std::exp(scoreDifference));
        const double lambda = deltaNdcg * swapProbability;
        rowResults_[moreRelevant.row].gradient -= lambda;
        rowResults_[lessRelevant.row].gradient += lambda;
        rowResults_[moreRelevant.row].hessian += lambda * (1 - swapProbability);
        rowResults_[lessRelevant.row].hessian += lambda * (1 - swapProbability);
        lambdaSum += 2 * lambda;
      }
    }
    if (lambdaSum <= 0) return;
    const double scale = std::log2(1 + lambdaSum) / lambdaSum;
    for (const RankedItem& item : ranked) {
      rowResults_[item.row].gradient *= scale;
      rowResults_[item.row].hessian *= scale;
    }
  }

  std::vector<Query> queries_;
  // Each query's items keep the order of the previous iteration, which is nearly sorted.
  std::vector<RankedItem> items_;
  std::vector<double> discounts_;
  std::vector<RowResult> rowResults_;
};

}  // namespace

std::unique_ptr<Loss> makeLambdaRankLoss(const MetaInfo& metaInfo) {
  return std::make_unique<LambdaRankLoss>(metaInfo);
}

}  // namespace tabboost
