"""Reads [function name, jobs] as JSON from stdin, runs each job in a reference library, and prints the results."""

import json
import sys

import numpy as np


def to_matrix(rows):
    return np.array(rows, dtype=float)


def train_xgboost_exact(job):
    import xgboost

    data = xgboost.DMatrix(to_matrix(job["x"]), job["y"])
    model = xgboost.train({"tree_method": "exact", "nthread": 1, **job["params"]}, data, job["rounds"])
    return {
        "raw": model.predict(xgboost.DMatrix(to_matrix(job["testX"])), output_margin=True).tolist(),
        "leaves": model.predict(data, pred_leaf=True).ravel().tolist(),
    }


def train_gradient_boosting(job):
    from sklearn.ensemble import GradientBoostingRegressor

    model = GradientBoostingRegressor(random_state=0, **job["params"]).fit(to_matrix(job["x"]), job["y"])
    return model.predict(to_matrix(job["x"])).tolist()


def train_random_forest(job):
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    estimator_class = RandomForestRegressor if job["task"] == "regression" else RandomForestClassifier
    return estimator_class(random_state=0).fit(to_matrix(job["x"]), job["y"]).predict(to_matrix(job["testX"])).tolist()


def train_lambdarank(job):
    import lightgbm

    data, test_data = (lightgbm.Dataset(to_matrix(part["x"]), part["y"], group=part["groupSizes"]) for part in job)
    params = {"objective": "lambdarank", "eval_at": [5], "num_threads": 1, "verbose": -1}
    return lightgbm.train(params, data, valid_sets=[test_data]).best_score["valid_0"]["ndcg@5"]


def compute_metrics(job):
    from sklearn import metrics

    y, weights, probabilities = job["y"], job["weights"], to_matrix(job["probabilities"]).reshape(len(job["y"]), -1)
    one_hot_targets = np.eye(probabilities.shape[1])[y]
    predicted_classes = probabilities.argmax(axis=1)
    is_binary = probabilities.shape[1] == 2
    scored_classes = slice(1, 2) if is_binary else slice(None)
    return {
        "logloss": metrics.log_loss(y, probabilities, sample_weight=weights),
        "accuracy": metrics.accuracy_score(y, predicted_classes, sample_weight=weights),
        "f1": metrics.f1_score(y, predicted_classes, sample_weight=weights, average="binary" if is_binary else "macro"),
        "auc": metrics.roc_auc_score(one_hot_targets[:, scored_classes], probabilities[:, scored_classes], sample_weight=weights),
        "averagePrecision": metrics.average_precision_score(one_hot_targets[:, scored_classes], probabilities[:, scored_classes], sample_weight=weights),
    }


function_name, jobs = json.load(sys.stdin)
json.dump([globals()[function_name](job) for job in jobs], sys.stdout)
