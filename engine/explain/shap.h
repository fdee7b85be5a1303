#pragma once

#include <span>
#include <vector>

#include "base/thread_pool.h"
#include "model/model.h"

namespace tabboost {

// Each output's cover-weighted mean raw score: the base value of the SHAP values.
std::vector<double> computeExpectedValues(const TreeEnsemble& ensemble);

// Exact path-dependent TreeSHAP values of rows [begin, end), as [row][output][column]. The value of a feature
// of several columns is divided equally among them.
std::vector<double> computeShapValues(const TreeEnsemble& ensemble, const Table& table, size_t begin,
                                      size_t end, ThreadPool& pool);

}  // namespace tabboost
