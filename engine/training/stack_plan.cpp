#include <utility>

#include "base/error.h"
#include "ensemble/stacking.h"
#include "training/training_plan.h"

namespace tabboost {
namespace {

// The members' predictions already carry most of the signal, so a tree combiner needs little capacity.
constexpr size_t kCombinerMaxDepth = 3;

void validateCombiner(const TrainConfig& config, const TrainingSet& set) {
  const StackConfig& stack = *config.stack;
  const std::string_view name = getChoiceName(stack.combiner);
  if (stack.combiner == Combiner::Vote && !isClassification(set.dataSpec->task)) {
    throwError(ErrorCode::IncompatibleOptions, "The combiner 'vote' needs classes, but the task is '",
               getTaskName(set.dataSpec->task), "'. Use 'average' or 'linear'.");
  }
  const bool averagesPredictions = stack.combiner == Combiner::Vote || stack.combiner == Combiner::Average;
  if (averagesPredictions && !set.dataset->metaInfo.offsets.empty()) {
    throwError(
        ErrorCode::IncompatibleOptions,
        "The option 'offset' is added to raw scores, so it needs the combiner 'linear' or 'tree', not '",
        name, "'.");
  }
  if (stack.combiner != Combiner::Trees && hasAnyOption(stack.combinerOptions))
    throwError(ErrorCode::IncompatibleOptions, "stack.combinerOptions needs the combiner 'tree', not '", name,
               "'.");
  if (config.monotone.isSet() && (stack.layers.size() > 1 || stack.combiner == Combiner::Trees)) {
    throwError(
        ErrorCode::IncompatibleOptions,
        "The option 'monotone' cannot be enforced in trees whose features are other models' predictions. "
        "Use one layer, and a combiner other than 'tree'.");
  }
}

LearnerFactory createMemberFactory(const TrainConfig& shared, const TrainConfig& member,
                                   PlanningContext context) {
  if (member.quantiles.isSet() || (shared.quantiles.get().size() > 1 && member.loss.isSet())) {
    throwError(ErrorCode::IncompatibleOptions,
               "All members of a stack must predict the same quantiles. Set 'quantiles' and 'loss' next to "
               "'stack', not in a member.");
  }
  return [config = mergeConfigs(shared, member), context](TrainingSet set) {
    return planSingleModel(config, std::move(set), context).learner;
  };
}

}  // namespace

TrainingPlan planStack(const TrainConfig& config, TrainingSet set, PlanningContext context) {
  validateCombiner(config, set);
  const StackConfig& stack = *config.stack;
  TrainingPlan plan{.params = config, .loss = getLossSettings(config, set.dataSpec->task)};
  plan.params.loss = resolveLossType(config, set.dataSpec->task);
  validateTargets(plan.loss, *set.dataSpec, set.dataset->metaInfo);

  StackSettings settings{
      .combiner = stack.combiner, .loss = plan.loss, .foldCount = stack.folds, .seed = config.seed.get()};
  TrainConfig shared = config;
  shared.stack.reset();
  for (const std::vector<TrainConfig>& members : stack.layers) {
    std::vector<LearnerFactory>& factories = settings.layers.emplace_back();
    for (const TrainConfig& member : members)
      factories.push_back(createMemberFactory(shared, member, context));
  }
  shared.maxDepth.setDefault(kCombinerMaxDepth);
  settings.treeCombinerFactory = createMemberFactory(shared, stack.combinerOptions, context);
  plan.learner = createStackingLearner(std::move(settings), std::move(set), context.pool);
  return plan;
}

}  // namespace tabboost
