// The split gain and its fast forms. For a leaf with gradient sum G and hessian sum H, the second-order
// objective (Chen and Guestrin 2016) gives
//
//   T(G)          = sign(G) * max(|G| - l1, 0)
//   leaf weight w = clamp(-T(G) / (H + l2), lower, upper)
//   leaf gain     = -w * (2 T(G) + (H + l2) w)                      twice the loss reduction
//   split gain    = leaf gain(left) + leaf gain(right) - leaf gain(parent)
//
// "Unconstrained" means l1 = 0 and no monotone bounds; the leaf gain is then G^2 / (H + l2).
// The forms below are equal algebraically but round differently, so replacing one with another changes trees.

#pragma once

#include <algorithm>
#include <cstdint>

#include "base/simd.h"
#include "grow/histogram.h"
#include "grow/split_info.h"

namespace tabboost {

// The general form. The members and the arguments must be in the same units, real or quantized.
struct SplitEvaluator {
  double l1 = 0;
  double l2 = 0;
  MonotoneBounds bounds;

  double thresholdL1(double gradient) const { return gradient - std::clamp(gradient, -l1, l1); }
  double computeLeafWeight(double gradient, double hessian) const {
    const double weight = hessian + l2 > 0 ? -thresholdL1(gradient) / (hessian + l2) : 0;
    return std::clamp(weight, bounds.lower, bounds.upper);
  }
  // The leaf gain at the given leaf weight.
  double computeGain(double gradient, double hessian, double weight) const {
    return -weight * (2 * thresholdL1(gradient) + (hessian + l2) * weight);
  }
};

inline double computeUnconstrainedGain(double gradient, double hessian, double l2) {
  return gradient / (hessian + l2) * gradient;
}

// The sum of both children's unconstrained gains over a common denominator, which saves one division.
inline double computeUnconstrainedChildGain(double leftGradient, double leftHessian, double rightGradient,
                                            double rightHessian, double l2) {
  const double leftDenominator = leftHessian + l2;
  const double rightDenominator = rightHessian + l2;
  return (leftGradient * leftGradient * rightDenominator + rightGradient * rightGradient * leftDenominator) /
         (leftDenominator * rightDenominator);
}

// w^2 H: a leaf's term of the squared norm by which CatBoost's cosine score divides. T is a scalar or a
// batch.
template <class T>
T computeSquaredNorm(T gradient, T hessian, T l2) {
  const T weight = gradient / (hessian + l2);
  return weight * weight * hessian;
}

// The unconstrained form for the four features of a block at once, in float32 and quantized units.
// Subtracting the parent's gain would cancel most float32 digits, so the children's gain is rearranged.
// With S = H + 2 l2:
//
//   GL^2 / (HL + l2) + GR^2 / (HR + l2) = G^2 / S + S * (GR - (G / S) (HR + l2))^2 / (HL HR + l2 (H + l2))
//                                       = baseGain + gainScale * normalizedGain
//
// Only normalizedGain depends on the threshold, and it is never negative.
class SimdGainEvaluator {
 public:
  SimdGainEvaluator(PackedGradientPair leafSum, double l2)
      : leafSum_(leafSum),
        baseGain_(static_cast<double>(getGradient(leafSum)) * getGradient(leafSum) /
                  (getHessian(leafSum) + 2 * l2)),
        gainScale_(getHessian(leafSum) + 2 * l2),
        leafHessian_(static_cast<float>(getHessian(leafSum))),
        meanGradient_(static_cast<float>(getGradient(leafSum) / gainScale_)),
        gradientOffset_(static_cast<float>(getGradient(leafSum) / gainScale_ * l2)),
        // The lower limit avoids 0 / 0 for an empty child when l2 is 0.
        denominatorOffset_(static_cast<float>(
            std::clamp(l2 * (getHessian(leafSum) + l2), 0.25 * getHessian(leafSum), 1e36))) {}

  double getBaseGain() const { return baseGain_; }
  double getGainScale() const { return gainScale_; }

  struct Candidate {
    // The first bin of the right child.
    uint32_t thresholdBin;
    Float32x4 normalizedGain;
    // HL * HR
    Float32x4 hessianProduct;
    Float32x4 rightGradient;
    Float32x4 rightHessian;
  };

  // Calls visit(Candidate) for each threshold, in descending order. `histogram` points to one channel.
  template <class Visit>
  void forEachThreshold(const FeatureBlock& block, const PackedGradientPair* histogram, bool missingRight,
                        const Visit& visit) const {
    const PackedGradientPair* entries = histogram + block.histogramOffset;
    Int32x4 low = missingRight ? loadTwoPairs(entries) : Int32x4(0);
    Int32x4 high = missingRight ? loadTwoPairs(entries + 2) : Int32x4(0);
    const uint32_t minBin = block.hasMissing && !missingRight ? 1 : 2;
    // Local copies stay in registers when `visit` stores to memory.
    const Float32x4 leafHessian = leafHessian_;
    const Float32x4 meanGradient = meanGradient_;
    const Float32x4 gradientOffset = gradientOffset_;
    const Float32x4 denominatorOffset = denominatorOffset_;
    for (uint32_t bin = block.binCount - 1; bin >= minBin; bin--) {
      low += loadTwoPairs(entries + bin * kLanes);
      high += loadTwoPairs(entries + bin * kLanes + 2);
      const Float32x4 rightHessian = unpackHessians(low, high);
      const Float32x4 rightGradient = unpackGradients(low, high);
      const Float32x4 residual = rightGradient - (meanGradient * rightHessian + gradientOffset);
      const Float32x4 hessianProduct = rightHessian * (leafHessian - rightHessian);
      visit(Candidate{bin, residual * residual / (hessianProduct + denominatorOffset), hessianProduct,
                      rightGradient, rightHessian});
    }
  }

  // An upper bound on the normalizedGain of any categorical split: that of one unregularized leaf per bin,
  //   sum(Gb^2 / Hb) = G^2 / H + sum((Gb - Hb G / H)^2 / Hb).
  Float32x4 computeCategoricalUpperBound(const FeatureBlock& block,
                                         const PackedGradientPair* histogram) const {
    const double meanGradient = static_cast<double>(getGradient(leafSum_)) / getHessian(leafSum_);
    Float32x4 gain(static_cast<float>(meanGradient * getGradient(leafSum_) - baseGain_));
    const PackedGradientPair* entries = histogram + block.histogramOffset;
    for (const PackedGradientPair* end = entries + block.binCount * kLanes; entries != end;
         entries += kLanes) {
      const Int32x4 low = loadTwoPairs(entries);
      const Int32x4 high = loadTwoPairs(entries + 2);
      const Float32x4 hessian = unpackHessians(low, high);
      const Float32x4 residual = unpackGradients(low, high) - hessian * static_cast<float>(meanGradient);
      gain += residual * residual / xsimd::max(hessian, Float32x4(1));
    }
    return gain / static_cast<float>(gainScale_);
  }

 private:
  // Lanes: hessian, gradient, hessian, gradient.
  static Int32x4 loadTwoPairs(const PackedGradientPair* pairs) {
    return xsimd::bitwise_cast<int32_t>(Uint64x2::load_unaligned(pairs));
  }
  static Float32x4 unpackHessians(Int32x4 low, Int32x4 high) {
    return toFloats(shuffleLanes<0, 2, 4, 6>(low, high));
  }
  static Float32x4 unpackGradients(Int32x4 low, Int32x4 high) {
    return toFloats(shuffleLanes<1, 3, 5, 7>(low, high));
  }

  PackedGradientPair leafSum_;
  double baseGain_;
  double gainScale_;
  Float32x4 leafHessian_;
  Float32x4 meanGradient_;
  Float32x4 gradientOffset_;
  Float32x4 denominatorOffset_;
};

}  // namespace tabboost
