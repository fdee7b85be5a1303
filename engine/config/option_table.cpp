#include "config/option_table.h"

#include <array>

#include "config/constants.h"

namespace tabboost {
namespace {

template <class T>
constexpr OptionType deduceOptionType() {
  using enum OptionType;
  if (std::is_same_v<T, bool>) return Boolean;
  if (std::is_integral_v<T>) return Integer;
  if (std::is_floating_point_v<T>) return Number;
  if (std::is_enum_v<T>) return Choice;
  if (std::is_same_v<T, std::string>) return Name;
  if (std::is_same_v<T, StringList>) return Names;
  if (std::is_same_v<T, std::vector<double>>) return Numbers;
  return std::is_same_v<T, NumberMap> ? Map : ColumnSets;
}

// These take an option's name, type and choices from its member of TrainConfig, so the two cannot disagree.
#define FIELD_AS(member, optionType) \
  .name = #member, .accessor = accessField<&TrainConfig::member>, .type = (optionType)
#define FIELD(member)                                                             \
  FIELD_AS(member, deduceOptionType<decltype(TrainConfig::member)::ValueType>()), \
      .choices = kChoiceNames<decltype(TrainConfig::member)::ValueType>

constexpr std::string_view kDataGroup = "Data";
constexpr std::string_view kGeneralGroup = "General";
constexpr std::string_view kLossGroup = "Loss";
constexpr std::string_view kRoundsGroup = "Rounds";
constexpr std::string_view kTreesGroup = "Trees";
constexpr std::string_view kLeavesGroup = "Leaves";
constexpr std::string_view kSamplingGroup = "Sampling";
constexpr std::string_view kColumnsGroup = "Columns";
constexpr std::string_view kEnsemblesGroup = "Ensembles";
constexpr std::string_view kControlGroup = "Control";

constexpr double kUnbounded = OptionRange::kUnbounded;
constexpr OptionRange kNonNegative{.min = 0, .max = kUnbounded};
constexpr OptionRange kFraction{.min = 0, .max = 1, .excludesMin = true};
constexpr OptionRange kProperFraction{.min = 0, .max = 1, .excludesMin = true, .excludesMax = true};

// In display order.
constexpr std::array kTaskChoices{getTaskName(Task::Binary), getTaskName(Task::Multiclass),
                                  getTaskName(Task::Multilabel), getTaskName(Task::Regression),
                                  getTaskName(Task::Ranking)};
constexpr auto kPublicLosses = std::span(kChoiceNames<LossType>).first(static_cast<size_t>(LossType::Custom));
constexpr auto kClassWeightChoices = toChoiceNames("balanced");

// clang-format off
constexpr auto kOptions = std::to_array<OptionSpec>({
    {FIELD_AS(target, OptionType::Columns), .group = kDataGroup,
     .help = "The column to predict. Several columns give multi-output regression or multi-label classification.",
     .aliases = "label label_column y", .scope = OptionScope::Call},
    {FIELD_AS(ignore, OptionType::Columns), .group = kDataGroup,
     .help = "Columns to exclude from the features.",
     .aliases = "ignore_column drop exclude", .scope = OptionScope::Call},
    {FIELD_AS(categorical, OptionType::Columns), .group = kDataGroup,
     .help = "Columns to treat as categorical: numeric codes, or identifiers that would otherwise be excluded.",
     .aliases = "categorical_feature cat_features enable_categorical", .scope = OptionScope::Call},
    {FIELD_AS(weight, OptionType::Column), .group = kDataGroup,
     .help = "The column of sample weights. Rows with weight 0 are excluded.",
     .aliases = "weight_column sample_weight", .scope = OptionScope::Call},
    {FIELD_AS(offset, OptionType::Column), .group = kDataGroup,
     .help = "A column that is added to each row's raw score, such as the log of an exposure.",
     .aliases = "init_score base_margin baseline", .scope = OptionScope::Call},
    {FIELD_AS(group, OptionType::Column), .group = kDataGroup,
     .help = "For ranking, the query ID column. Otherwise, rows of one group stay on the same side of every validation split.",
     .aliases = "group_column qid group_id query", .scope = OptionScope::Call},
    {FIELD_AS(task, OptionType::Choice), .choices = kTaskChoices, .group = kDataGroup,
     .help = "The type of prediction task. By default it is inferred from the target.",
     .aliases = "num_class", .scope = OptionScope::Call},
    {FIELD_AS(preset, OptionType::Choice), .group = kGeneralGroup,
     .help = "Use another method's algorithm and default hyperparameters. Explicit options override the preset."},
    {FIELD(effort), .group = kGeneralGroup,
     .help = "'best' runs a hyperparameter search with bagging and ensemble selection, within timeLimit.",
     .scope = OptionScope::Call},
    {FIELD(timeLimit), .group = kGeneralGroup,
     .help = "The time limit in seconds for effort 'best' or a hyperparameter search. Default: 30.",
     .aliases = "time_limit time_budget", .range = {.min = 0, .max = 1e6, .excludesMin = true}, .scope = OptionScope::Call},
    {FIELD(seed), .group = kGeneralGroup,
     .help = "The random seed. The same seed gives the same model at any thread count.",
     .aliases = "random_state random_seed", .range = {.min = 0, .max = 0x1p53}},
    {FIELD(threads), .group = kGeneralGroup,
     .help = "The number of threads. Default: one per core.",
     .aliases = "num_threads nthread n_jobs thread_count", .range = {.min = 1, .max = 256}, .scope = OptionScope::Call},
    {FIELD_AS(loss, OptionType::Choice), .choices = kPublicLosses, .group = kLossGroup,
     .help = "The loss function (objective) that training minimizes. The default depends on the task.",
     .aliases = "objective loss_function"},
    {FIELD(metrics), .group = kLossGroup,
     .help = "Metrics to report in each round, in addition to the metric of the loss.",
     .aliases = "metric eval_metric custom_metric", .scope = OptionScope::Evaluation},
    {FIELD(quantiles), .group = kLossGroup,
     .help = "The quantile levels that loss 'quantile' predicts.",
     .aliases = "quantile_alpha", .range = kProperFraction, .scope = OptionScope::Evaluation},
    {FIELD(huberDelta), .group = kLossGroup,
     .help = "The residual at which loss 'huber' changes from quadratic to linear. Default: the 0.9 quantile of the absolute residuals.",
     .aliases = "huber_slope delta", .range = {.min = 0, .max = kUnbounded, .excludesMin = true}},
    {FIELD(tweediePower), .group = kLossGroup,
     .help = "The variance power of loss 'tweedie'.",
     .aliases = "tweedie_variance_power variance_power", .range = {.min = 1, .max = 2, .excludesMin = true, .excludesMax = true}},
    {FIELD(softmaxHessian), .group = kLossGroup,
     .help = "The hessian of loss 'softmax': 'exact' is p(1 - p); 'residual' is |p - y|, which prevents overshooting at high learning rates."},
    {FIELD_AS(classWeights, OptionType::Map), .choices = kClassWeightChoices, .group = kLossGroup,
     .help = "A weight for each class, or 'balanced' to give all classes the same total weight.",
     .aliases = "class_weight is_unbalance scale_pos_weight auto_class_weights", .range = {.min = 0, .max = 1e12, .excludesMin = true}},
    {FIELD(clipOutliers), .group = kLossGroup,
     .help = "Clip extreme outliers in a regression target. Default: true, unless there is a preset."},
    {FIELD(rounds), .group = kRoundsGroup,
     .help = "The maximum number of boosting rounds.",
     .aliases = "num_iterations n_estimators num_boost_round num_round iterations num_trees nrounds", .range = {.min = 1, .max = 1e6}},
    {FIELD(learningRate), .group = kRoundsGroup,
     .help = "The shrinkage factor that multiplies each tree's leaf values.",
     .aliases = "eta shrinkage_rate", .range = {.min = 0, .max = 10, .excludesMin = true}},
    {FIELD(validation), .group = kRoundsGroup,
     .help = "The fraction of rows to hold out for validation, or false for none.",
     .aliases = "eval_set valid_sets evals validation_fraction valid", .range = kProperFraction, .acceptsFalse = true, .scope = OptionScope::Evaluation},
    {FIELD(autoGroup), .group = kRoundsGroup,
     .help = "Keep duplicate rows, and rows with the same identifier, in the same fold. Default: true."},
    {FIELD(earlyStopping), .group = kRoundsGroup,
     .help = "Stop after this many rounds without improvement on the validation rows, and keep the best round.",
     .aliases = "early_stopping_round early_stopping_rounds n_iter_no_change od_wait patience", .range = {.min = 1, .max = 1e6}, .acceptsFalse = true},
    {FIELD(minDelta), .group = kRoundsGroup,
     .help = "The minimum improvement that resets the early stopping counter.",
     .aliases = "early_stopping_min_delta tol", .range = kNonNegative},
    {FIELD(stopOn), .group = kRoundsGroup,
     .help = "The metric that early stopping monitors. Default: the loss.",
     .aliases = "first_metric_only scoring"},
    {FIELD(boosting), .group = kRoundsGroup,
     .help = "'ordered' computes each row's gradient from models that were not trained on it; 'dart' applies dropout to earlier trees.",
     .aliases = "boosting_type booster"},
    {FIELD(dropRate), .group = kRoundsGroup,
     .help = "The probability that boosting 'dart' drops each earlier round.",
     .aliases = "rate_drop", .range = {.min = 0, .max = 1}},
    {FIELD(growth), .group = kTreesGroup,
     .help = "The tree growth policy: split the leaf with the highest gain first, grow level by level, or use one split for a whole level.",
     .aliases = "grow_policy"},
    {FIELD(maxLeaves), .group = kTreesGroup,
     .help = "The maximum number of leaves per tree, or false for no limit.",
     .aliases = "num_leaves max_leaf_nodes", .range = {.min = 2, .max = 1e7}, .acceptsFalse = true},
    {FIELD(maxDepth), .group = kTreesGroup,
     .help = "The maximum tree depth, or false for no limit.",
     .aliases = "depth", .range = {.min = 1, .max = kMaxTreeDepth}, .acceptsFalse = true},
    {FIELD(minLeafRows), .group = kTreesGroup,
     .help = "The minimum number of rows per leaf. Oblivious trees ignore it.",
     .aliases = "min_data_in_leaf min_child_samples min_samples_leaf min_data", .range = {.min = 1, .max = 1e9}},
    {FIELD(leafRows), .group = kTreesGroup,
     .help = "How minLeafRows is checked: by counting rows or, as in LightGBM, by estimating the count from the leaf's hessian sum."},
    {FIELD(minLeafWeight), .group = kTreesGroup,
     .help = "The minimum hessian sum per leaf. Oblivious trees ignore it.",
     .aliases = "min_child_weight min_sum_hessian_in_leaf", .range = kNonNegative},
    {FIELD(minSplitGain), .group = kTreesGroup,
     .help = "The gain that a split must exceed.",
     .aliases = "gamma min_gain_to_split min_split_loss", .range = kNonNegative},
    {FIELD(splits), .group = kTreesGroup,
     .help = "The split finding algorithm: histogram bin edges, every threshold (exact greedy), or candidates from a weighted quantile sketch per tree.",
     .aliases = "tree_method"},
    {FIELD(maxBins), .group = kTreesGroup,
     .help = "The maximum number of bins per column. At most 255 hold values, and one more holds missing values.",
     .aliases = "max_bin border_count", .range = {.min = 2, .max = 256}},
    {FIELD(tailBins), .group = kTreesGroup,
     .help = "Use narrower bins in both tails of a column, and a bin edge at zero. If false, bins have equal row counts."},
    {FIELD(fineColumns), .group = kTreesGroup,
     .help = "The maximum number of columns that get 255 bins regardless of maxBins, because they dominate the gain.",
     .range = {.min = 0, .max = 1000}},
    {FIELD(splitNoise), .group = kTreesGroup,
     .help = "The scale of the random noise added to each column's best gain, in units of the expected gain of an uninformative column.",
     .aliases = "random_strength", .range = {.min = 0, .max = 1000}},
    {FIELD(secondOrder), .group = kTreesGroup,
     .help = "Use hessians in split finding. If false, trees fit the pseudo-residuals by least squares."},
    {FIELD(splitScore), .group = kTreesGroup,
     .help = "The split criterion of oblivious trees: the gain, or the cosine similarity between the tree's update and the gradients.",
     .aliases = "score_function"},
    {FIELD(sharedTrees), .group = kTreesGroup,
     .help = "Grow one multi-output tree per round for all classes or targets, with a vector of values in each leaf.",
     .aliases = "multi_strategy"},
    {FIELD(monotone), .group = kTreesGroup,
     .help = "Monotone constraints by column: 1 for a non-decreasing prediction, -1 for a non-increasing one.",
     .aliases = "monotone_constraints monotonic_cst", .range = {.min = -1, .max = 1}},
    {FIELD(interactions), .group = kTreesGroup,
     .help = "Interaction constraints: sets of columns that may appear on the same root-to-leaf path. Unlisted columns form one more set.",
     .aliases = "interaction_constraints interaction_cst"},
    {FIELD(l1), .group = kLeavesGroup,
     .help = "L1 regularization of leaf values. Split finding for oblivious trees ignores it.",
     .aliases = "lambda_l1 reg_alpha", .range = kNonNegative},
    {FIELD(l2), .group = kLeavesGroup,
     .help = "L2 regularization of leaf values.",
     .aliases = "lambda lambda_l2 reg_lambda l2_leaf_reg l2_regularization", .range = kNonNegative},
    {FIELD(leafSteps), .group = kLeavesGroup,
     .help = "The maximum number of Newton steps per leaf value.",
     .aliases = "leaf_estimation_iterations", .range = {.min = 1, .max = 100}},
    {FIELD(lineSearch), .group = kLeavesGroup,
     .help = "Run a line search for one multiplier per tree, or for the optimal value of each leaf."},
    {FIELD(sampling), .group = kSamplingGroup,
     .help = "The row sampling method for each tree. With 'auto', the preset or the defaults choose it.",
     .aliases = "data_sample_strategy sampling_method bootstrap_type"},
    {FIELD(sampleRate), .group = kSamplingGroup,
     .help = "The fraction of rows that uniform or importance sampling keeps.",
     .aliases = "subsample bagging_fraction", .range = kFraction},
    {FIELD(maxSampleRate), .group = kSamplingGroup,
     .help = "The upper limit to which importance sampling may raise sampleRate while sampling noise exceeds the noise in the data.",
     .range = kFraction},
    {FIELD(gossTop), .group = kSamplingGroup,
     .help = "The fraction of rows with the largest gradients that GOSS (gradient-based one-side sampling) keeps.",
     .aliases = "top_rate", .range = kProperFraction},
    {FIELD(gossRest), .group = kSamplingGroup,
     .help = "The fraction of all rows that GOSS samples from the remaining rows.",
     .aliases = "other_rate", .range = kProperFraction},
    {FIELD(columnsPerTree), .group = kSamplingGroup,
     .help = "The fraction of columns sampled for each tree.",
     .aliases = "colsample_bytree feature_fraction", .range = kFraction},
    {FIELD(columnsPerLevel), .group = kSamplingGroup,
     .help = "The fraction of the tree's columns sampled for each level.",
     .aliases = "colsample_bylevel rsm", .range = kFraction},
    {FIELD(columnsPerNode), .group = kSamplingGroup,
     .help = "The fraction of the level's columns sampled for each split.",
     .aliases = "colsample_bynode feature_fraction_bynode max_features", .range = kFraction},
    {FIELD(columnSampling), .group = kSamplingGroup,
     .help = "'importance' samples a tree's columns with higher probability if their recent gain is high."},
    {FIELD(categories), .group = kColumnsGroup,
     .help = "Use categorical splits ('splits') or ordered target encoding ('statistics'). 'auto' chooses for each column.",
     .aliases = "max_cat_to_onehot one_hot_max_size"},
    {FIELD(minCategoryRows), .group = kColumnsGroup,
     .help = "In high-cardinality columns and in feature crosses, categories with fewer rows are pooled and not stored. Default: 5.",
     .aliases = "min_frequency", .range = {.min = 1, .max = 1e9}},
    {FIELD(combinations), .group = kColumnsGroup,
     .help = "The maximum number of feature crosses of categorical columns that are target encoded.",
     .aliases = "max_ctr_complexity", .range = {.min = 0, .max = 64}},
    {FIELD(storage), .group = kColumnsGroup,
     .help = "The storage layout of the binned data. It affects speed, memory, and the splitNoise that oblivious trees sample.",
     .aliases = "is_enable_sparse"},
    {FIELD(bundling), .group = kColumnsGroup,
     .help = "Exclusive feature bundling: store columns that are rarely non-zero in the same row as one.",
     .aliases = "enable_bundle"},
    {FIELD(conflictRate), .group = kColumnsGroup,
     .help = "The maximum fraction of rows in which bundled columns may conflict. 0 is lossless.",
     .aliases = "max_conflict_rate", .range = {.min = 0, .max = 1, .excludesMax = true}},
    {FIELD(folds), .group = kEnsemblesGroup,
     .help = "K-fold bagging: average one model per fold, with early stopping on the pooled out-of-fold loss.",
     .aliases = "nfold cv", .range = {.min = 2, .max = kMaxFoldCount}, .acceptsFalse = true, .scope = OptionScope::Evaluation},
    {FIELD(bags), .group = kEnsemblesGroup,
     .help = "Bootstrap bagging: average this many models, each trained on a bootstrap sample.",
     .aliases = "num_parallel_tree n_bags", .range = {.min = 1, .max = 1e5}, .acceptsFalse = true},
    {.name = "stack", .group = kEnsemblesGroup,
     .help = "Stacking: layers of models whose out-of-fold predictions are features of the next layer.",
     .scope = OptionScope::Call},
    {.name = "init", .group = kEnsemblesGroup,
     .help = "A model to continue training from.",
     .aliases = "init_model xgb_model warm_start", .scope = OptionScope::Call},
    {.name = "onRound", .group = kControlGroup,
     .help = "A callback that runs after each round.",
     .aliases = "callbacks verbose verbosity", .scope = OptionScope::Call},
    {.name = "signal", .group = kControlGroup,
     .help = "An AbortSignal that rejects the call.",
     .scope = OptionScope::Call},
    {.name = "stop", .group = kControlGroup,
     .help = "An AbortSignal that ends the call and returns the model trained so far.",
     .scope = OptionScope::Call},
});
// clang-format on

#undef FIELD
#undef FIELD_AS

constexpr size_t kFieldCount =
    kOptions.size() - std::ranges::count(kOptions, OptionType::Host, &OptionSpec::type);
static_assert(sizeof(TrainConfig) == kFieldCount * sizeof(OptionBase) + sizeof(TrainConfig::stack),
              "Every member of TrainConfig needs an entry in kOptions.");

}  // namespace

std::span<const OptionSpec> getOptionTable() { return kOptions; }

const OptionSpec& getOptionSpec(FieldAccessor accessor) {
  return *std::ranges::find(kOptions, accessor, &OptionSpec::accessor);
}

}  // namespace tabboost
