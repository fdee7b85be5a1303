#pragma once

#include "base/binary_io.h"
#include "model/tree_ensemble.h"

namespace tabboost {

// The fields `averaged`, `baseScores`, `list<input>` and `list<tree>` of docs/model-format.md.
void writeTreeEnsemble(BinaryWriter& writer, const TreeEnsemble& ensemble);
// The caller validates the result.
TreeEnsemble readTreeEnsemble(BinaryReader& reader);

}  // namespace tabboost
