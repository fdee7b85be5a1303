#pragma once

namespace tabboost::api {

// Long work in short steps, between which a host can report progress or abort.
class SteppedComputation {
 public:
  virtual ~SteppedComputation() = default;

  // Returns false once there is no work left.
  virtual bool step() = 0;

  void runToCompletion() {
    while (step()) {
    }
  }
};

}  // namespace tabboost::api
