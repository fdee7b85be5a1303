#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <cmath>

#include "boost/row_sampler.h"

using namespace tabboost;
using Catch::Matchers::WithinAbs;

namespace {

constexpr size_t kRows = 1003;

struct GradientFixture {
  GradientFixture() {
    Random random(1);
    for (size_t row = 0; row < kRows; row++) {
      gradients[row] = static_cast<float>(std::exp(random.nextNormal()) - 1);
      hessians[row] = static_cast<float>(random.nextUniform());
    }
  }
  RowSample sampleRows(RowSampler& sampler, uint64_t seed) {
    return sampler.sampleRows({gradients.data(), 0}, {hessians.data(), 0}, 1, Random(seed), pool);
  }
  Buffer<float> gradients{kRows, 0};
  Buffer<float> hessians{kRows, 0};
  ThreadPool pool;
};

}  // namespace

TEST_CASE_METHOD(GradientFixture,
                 "GOSS and importance sampling give unbiased sums over a subset of the rows") {
  const auto method = GENERATE(SamplingMethod::Goss, SamplingMethod::Importance);
  std::vector<float> weights(kRows);
  for (size_t row = 0; row < kRows; row++) weights[row] = static_cast<float>(row % 4) / 2;
  const WeightedRows trainRows(weights);
  RowSampler sampler({method, 0.2}, trainRows);
  for (const Buffer<float>* values : {&gradients, &hessians}) {
    const auto isInSubset = [&](size_t row) { return row < 600 && gradients[row] < 0.5F; };
    double expectedSum = 0;
    for (size_t row = 0; row < kRows; row++)
      expectedSum += isInSubset(row) ? weights[row] * (*values)[row] : 0;
    constexpr double kSeedCount = 4000;
    double errorSum = 0;
    double squaredErrorSum = 0;
    for (uint64_t seed = 0; seed < kSeedCount; seed++) {
      const RowSample sample = sampleRows(sampler, seed);
      double error = -expectedSum;
      for (size_t sampleIndex = 0; sampleIndex < sample.rows.size(); sampleIndex++) {
        error += isInSubset(sample.rows[sampleIndex])
                     ? sample.weights[sampleIndex] * (*values)[sample.rows[sampleIndex]]
                     : 0;
      }
      errorSum += error;
      squaredErrorSum += error * error;
    }
    const double standardError = std::sqrt(squaredErrorSum) / kSeedCount;
    CHECK(standardError < 0.005 * std::abs(expectedSum));
    CHECK_THAT(errorSum / kSeedCount, WithinAbs(0, 4 * standardError));
  }
}

TEST_CASE_METHOD(GradientFixture,
                 "GOSS keeps the top fraction a by gradient magnitude, and weights the rest by (1 - a) / b") {
  const WeightedRows trainRows(std::vector<float>(1000, 1));
  RowSampler sampler({SamplingMethod::Goss, 1, 0.2, 0.1}, trainRows);
  const RowSample sample = sampleRows(sampler, 3);
  REQUIRE(sample.rows.size() == 300);
  for (size_t sampleIndex = 0; sampleIndex < 300; sampleIndex++) {
    const float magnitude = std::abs(gradients[sample.rows[sampleIndex]]);
    const auto largerCount = std::count_if(gradients.data(), &gradients[1000],
                                           [&](float other) { return std::abs(other) > magnitude; });
    CHECK(sample.weights[sampleIndex] == (largerCount < 200 ? 1 : 8));
  }
}

TEST_CASE_METHOD(GradientFixture,
                 "Uniform and importance sampling match the sample rate, and exclude rows of weight 0") {
  const auto method = GENERATE(SamplingMethod::Uniform, SamplingMethod::Importance);
  std::vector<float> weights(kRows, 1);
  std::fill_n(weights.begin(), 203, 0);
  const WeightedRows trainRows(weights);
  RowSampler sampler({method, 0.4}, trainRows);
  double sampledRowCount = 0;
  for (uint64_t seed = 0; seed < 100; seed++) {
    const RowSample sample = sampleRows(sampler, seed);
    CHECK(sample.rows.front() >= 203);
    sampledRowCount += static_cast<double>(sample.rows.size());
  }
  CHECK_THAT(sampledRowCount / 100 / 800, WithinAbs(0.4, 0.025));
}
