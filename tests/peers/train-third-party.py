"""Trains LightGBM, XGBoost and CatBoost models, and saves each with test rows and the library's own predictions."""

import json
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd
import xgboost

random = np.random.default_rng(0)
ROW_COUNT = 600
numbers = random.normal(size=(ROW_COUNT, 4))
numbers[:, 2] *= random.random(ROW_COUNT) < 0.5
codes = random.integers(0, 12, ROW_COUNT)
signal = numbers[:, 0] + np.sin(2 * numbers[:, 1]) + 2 * (numbers[:, 2] == 0) + numbers[:, 3] + codes % 3 - 2
numbers[random.random(ROW_COUNT) < 0.15, 1] = np.nan
matrix_with_codes = np.column_stack([numbers, np.where(random.random(ROW_COUNT) < 0.1, np.nan, codes)])
frame = pd.DataFrame(numbers, columns=["a", "b", "c", "d"]).assign(
    city=pd.Categorical([None if np.isnan(code) else f"Zürich {11 - code:.0f}" for code in matrix_with_codes[:, 4]]),
    size=pd.Categorical(5 + 10 * (codes % 4)),
)
TARGETS = {
    "number": signal,
    "binary": (signal > 0) * 1,
    "classes": np.digitize(signal, [-1, 1]),
    "count": random.poisson(np.exp(signal / 3)),
    "positive": np.exp(signal / 3),
    "multi_target": np.column_stack([signal, signal**2]),
    "multi_label": np.column_stack([signal > 0, numbers[:, 0] > 0]) * 1,
}
cases = {}


def create_test_rows(data, thresholds):
    """Returns test rows: some of the data, then missing values, zeros, unseen categories, and values at and near each threshold."""
    if isinstance(data, pd.DataFrame):
        return data
    changes = [(column, value) for column in range(data.shape[1]) for value in (np.nan, 0, 40)]
    for column, threshold in thresholds[:150]:
        nearby_values = [threshold, np.nextafter(threshold, 9), np.nextafter(np.float32(threshold), np.float32(-9)), threshold * (1 - 4e-8)]
        changes += [(column, value) for value in nearby_values if abs(value) < 1e30]
    edge_rows = data[np.arange(len(changes)) % ROW_COUNT]
    for row, (column, value) in enumerate(changes):
        edge_rows[row, column] = value
    return np.vstack([data[:100], edge_rows])


def record_case(name, file, data, predictions, **expectations):
    table = pd.DataFrame(data).astype(object)
    table = table.where(table.notna(), None)
    rows = {"rows": table.to_dict("records")} if isinstance(data, pd.DataFrame) else {"matrix": table.to_numpy().tolist()}
    cases[name] = {"file": file, "predictions": np.ravel(predictions).tolist(), **rows, **expectations}


def add_lightgbm_case(name, target, params, data=matrix_with_codes, **dataset):
    if data is matrix_with_codes:
        dataset["categorical_feature"] = [4]
    params = {"verbose": -1, "num_leaves": 12, "min_data_in_leaf": 5, "min_data_per_group": 5, **params}
    booster = lightgbm.train(params, lightgbm.Dataset(data, TARGETS[target], **dataset), 12)
    booster.save_model(f"{len(cases)}.txt")
    splits = booster.trees_to_dataframe().query("decision_type == '<='")
    rows = create_test_rows(data, [(booster.feature_name().index(f), t) for f, t in zip(splits.split_feature, splits.threshold)])
    has_scaled_leaves = "sigmoid" in params or params.get("boosting") == "rf"
    shap = {} if has_scaled_leaves else {"shap": booster.predict(rows, pred_contrib=True).ravel().tolist()}
    leaves = booster.predict(rows, pred_leaf=True).ravel().tolist()
    record_case(f"lightgbm {name}", f"{len(cases)}.txt", rows, booster.predict(rows), leaves=leaves, **shap)


def add_xgboost_case(name, target, params, data=matrix_with_codes, **dataset):
    types = {"feature_types": ["q"] * 4 + ["c"]} if data is matrix_with_codes else {}
    matrix = xgboost.DMatrix(data, TARGETS[target], enable_categorical=True, **types, **dataset)
    booster = xgboost.train({"max_depth": 4, "verbosity": 0, **params}, matrix, 12)
    trees = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    first_tree = trees.get("gbtree", trees)["model"]["trees"][0]
    splits = zip(first_tree["split_indices"], first_tree["split_conditions"], first_tree["left_children"])
    rows = create_test_rows(data, [(column, value) for column, value, left in splits if left >= 0 and column < 4])
    predictions = booster.predict(xgboost.DMatrix(rows, enable_categorical=True, **types))
    for extension in ["json", "ubj"]:
        booster.save_model(f"{len(cases)}.{extension}")
        record_case(f"xgboost {name} {extension}", f"{len(cases)}.{extension}", rows, predictions)


def add_catboost_case(name, target, params, prediction_type):
    model = catboost.CatBoost({"iterations": 12, "depth": 4, "verbose": 0, "allow_writing_files": False, "thread_count": 1, **params})
    model.fit(numbers, target).save_model(f"{len(cases)}.json", format="json")
    rows = create_test_rows(numbers, [(column, border) for column, borders in model.get_borders().items() for border in borders])
    classes = {"classes": model.classes_.tolist()} if prediction_type == "Probability" else {}
    record_case(f"catboost {name}", f"{len(cases)}.json", rows, model.predict(rows, prediction_type=prediction_type), **classes)


add_lightgbm_case("regression", "number", {})
add_lightgbm_case("binary", "binary", {"objective": "binary"})
add_lightgbm_case("steep sigmoid", "binary", {"objective": "binary", "sigmoid": 2.5})
add_lightgbm_case("multiclass", "classes", {"objective": "multiclass", "num_class": 3})
add_lightgbm_case("one-vs-rest", "classes", {"objective": "multiclassova", "num_class": 3})
add_lightgbm_case("poisson", "count", {"objective": "poisson"})
add_lightgbm_case("ranking", "classes", {"objective": "lambdarank"}, group=[20] * 30)
add_lightgbm_case("zero as missing", "number", {"zero_as_missing": True})
add_lightgbm_case("forest", "binary", {"objective": "binary", "boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6})
add_lightgbm_case("deep", "number", {"num_leaves": 300, "min_data_in_leaf": 1})
add_lightgbm_case("data frame", "number", {}, frame)

add_xgboost_case("regression", "number", {})
add_xgboost_case("binary", "binary", {"objective": "binary:logistic"})
add_xgboost_case("multiclass", "classes", {"objective": "multi:softprob", "num_class": 3, "num_parallel_tree": 2, "subsample": 0.7})
add_xgboost_case("poisson", "count", {"objective": "count:poisson"})
add_xgboost_case("gamma", "positive", {"objective": "reg:gamma"})
add_xgboost_case("raw logits", "binary", {"objective": "binary:logitraw"})
add_xgboost_case("quantiles", "number", {"objective": "reg:quantileerror", "quantile_alpha": [0.45, 0.5, 0.55]})
add_xgboost_case("multi-label", "multi_label", {"objective": "binary:logistic"})
add_xgboost_case("dart", "number", {"booster": "dart", "rate_drop": 0.3})
add_xgboost_case("pruned", "number", {"tree_method": "exact", "gamma": 8}, numbers)
add_xgboost_case("vector leaves", "multi_target", {"multi_strategy": "multi_output_tree"}, numbers)
add_xgboost_case("data frame", "number", {}, frame.assign(city=frame.city.cat.rename_categories(lambda name: name.replace("ü", "u"))))
add_xgboost_case("non-ASCII categories", "number", {}, frame)

add_catboost_case("regression", signal, {"loss_function": "RMSE", "nan_mode": "Max"}, "RawFormulaVal")
add_catboost_case("binary", np.where(signal > 0, "yes", "no"), {"loss_function": "Logloss"}, "Probability")
add_catboost_case("multiclass", 7 * TARGETS["classes"], {"loss_function": "MultiClass"}, "Probability")
add_catboost_case("poisson", TARGETS["count"], {"loss_function": "Poisson"}, "Exponent")
add_catboost_case("depthwise", TARGETS["classes"], {"loss_function": "MultiClass", "grow_policy": "Depthwise"}, "Probability")
add_catboost_case("lossguide", signal, {"loss_function": "RMSE", "grow_policy": "Lossguide"}, "RawFormulaVal")
Path("cases.json").write_text(json.dumps(cases))

lightgbm.train({"linear_tree": True, "verbose": -1}, lightgbm.Dataset(numbers, signal), 2).save_model("linear.txt")
xgboost.train({"booster": "gblinear"}, xgboost.DMatrix(numbers, signal), 2).save_model("gblinear.json")
categorical_model = catboost.CatBoostRegressor(iterations=2, verbose=0, allow_writing_files=False, thread_count=1)
categorical_model.fit(frame[["a", "size"]], signal, cat_features=["size"]).save_model("catboost-categorical.json", format="json")
