#include "api/options.h"

#include "config/config_parser.h"
#include "config/config_writer.h"
#include "training/builtin_learners.h"

namespace tabboost::api {

std::string describeOptions() { return tabboost::describeOptions(getBuiltinLearners().getPresetNames()); }

void validateOptions(const std::string& optionsJson) {
  parseTrainConfig(optionsJson, getBuiltinLearners().getPresetNames());
}

}  // namespace tabboost::api
