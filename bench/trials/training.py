"""The peers' side of a training comparison. The time includes building the library's dataset."""

import json
import pickle
import resource
import sys
import time
from typing import Any, Callable

import numpy as np
import pandas as pd
import scipy.sparse

TARGET = "bench_target"
EXPLAINED_ROWS = 500
Rows = tuple[Any, np.ndarray]


def load_rows(rows: dict, reference_frame: Any = None) -> Rows:
    y = np.fromfile(rows["y"])
    if rows["form"] == "sparse":
        parts = [("values", "f4"), ("indices", "i4"), ("rowStarts", "i4")]
        arrays = tuple(np.fromfile(rows[name], kind) for name, kind in parts)
        return scipy.sparse.csr_matrix(arrays, shape=(len(y), rows["columns"])), y
    if rows["form"] != "csv":
        return np.fromfile(rows["x"], rows["form"]).reshape(len(y), -1), y
    categorical = rows["categorical"]
    frame = pd.read_csv(rows["file"], keep_default_na=False, na_values=[""], dtype=dict.fromkeys(categorical, str))
    for name in categorical:
        cells = frame[name].fillna("(missing)")
        known = reference_frame[name].cat.categories if reference_frame is not None else pd.Index([*sorted(cells.unique()), "(unseen)"])
        frame[name] = pd.Categorical(cells.where(cells.isin(known), "(unseen)"), known)
    if "date" in frame and "date" not in categorical:
        frame["date"] = pd.to_datetime(frame["date"]).astype("int64")
    return frame.drop(columns=TARGET), y


def select_rows(x: Any, rows: Any) -> Any:
    return x.iloc[rows] if isinstance(x, pd.DataFrame) else x[rows]


class LightGbm:
    def __init__(self, task: str, classes: int, threads: int) -> None:
        import lightgbm

        self.library = lightgbm
        self.threads = threads
        self.params = {"objective": task, "num_threads": threads, "verbose": -1}
        if task == "multiclass":
            self.params["num_class"] = classes

    def fit(self, train: Rows, validation: Rows | None, rounds: int = 100, early_stopping_rounds: int | None = None, **params: Any) -> Any:
        rows = self.library.Dataset(*train)
        sets = [rows.create_valid(*validation)] if validation else []
        return self.library.train({**self.params, **params, "early_stopping_round": early_stopping_rounds}, rows, rounds, sets)

    def predict(self, model: Any, x: Any) -> np.ndarray:
        return model.predict(x, num_threads=self.threads)

    def explain(self, model: Any, x: Any) -> Any:
        return model.predict(x, num_threads=self.threads, pred_contrib=True)


class XgBoost:
    def __init__(self, task: str, classes: int, threads: int) -> None:
        import xgboost

        self.library = xgboost
        self.settings = {"nthread": threads, "enable_categorical": True}
        objectives = {"binary": "binary:logistic", "multiclass": "multi:softprob", "regression": "reg:squarederror"}
        self.params = {"objective": objectives[task], "nthread": threads}
        if task == "multiclass":
            self.params["num_class"] = classes

    def fit(self, train: Rows, validation: Rows | None, rounds: int = 100, early_stopping_rounds: int | None = None, **params: Any) -> Any:
        settings = {**self.settings, "max_bin": params.get("max_bin", 256)}
        rows = self.library.QuantileDMatrix(*train, **settings)
        sets = [(self.library.QuantileDMatrix(*validation, ref=rows, **settings), "validation")] if validation else []
        params = {**self.params, **params}
        return self.library.train(params, rows, rounds, evals=sets, early_stopping_rounds=early_stopping_rounds, verbose_eval=False)

    def predict(self, model: Any, x: Any) -> np.ndarray:
        return model.inplace_predict(x, iteration_range=(0, int(model.attr("best_iteration") or -1) + 1))

    def explain(self, model: Any, x: Any) -> Any:
        return model.predict(self.library.DMatrix(x, **self.settings), pred_contribs=True)


class CatBoost:
    def __init__(self, task: str, _classes: int, threads: int) -> None:
        import catboost

        self.library = catboost
        self.threads = threads
        self.regression = task == "regression"

    def create_pool(self, x: Any, y: np.ndarray | None = None) -> Any:
        categorical = list(x.select_dtypes("category")) if isinstance(x, pd.DataFrame) else None
        return self.library.Pool(x, y, cat_features=categorical, thread_count=self.threads)

    def fit(self, train: Rows, validation: Rows | None, rounds: int | None = None, early_stopping_rounds: int | None = None, **params: Any) -> Any:
        kind = self.library.CatBoostRegressor if self.regression else self.library.CatBoostClassifier
        model = kind(iterations=rounds, thread_count=self.threads, verbose=False, allow_writing_files=False, **params)
        return model.fit(self.create_pool(*train), eval_set=validation and self.create_pool(*validation), early_stopping_rounds=early_stopping_rounds)

    def predict(self, model: Any, x: Any) -> np.ndarray:
        return (model.predict if self.regression else model.predict_proba)(self.create_pool(x), thread_count=self.threads)

    def explain(self, model: Any, x: Any) -> Any:
        return model.get_feature_importance(self.create_pool(x), type="ShapValues", thread_count=self.threads)


def main(trial: dict) -> dict:
    data, options, stages = trial["data"], trial["options"], trial["stages"]
    kind = {"lightgbm": LightGbm, "xgboost": XgBoost, "catboost": CatBoost}[trial["library"]]
    peer = kind(data["task"], data["classes"], trial["threads"])
    timings: dict[str, list[float]] = {}
    predictions: list[float] = []

    def measure_time(name: str, task: Callable[[], Any]) -> Any:
        for _ in range(trial["repeats"]):
            start = time.perf_counter()
            result = task()
            timings.setdefault(name, []).append(time.perf_counter() - start)
        return result

    def cross_validate(x: Any, y: np.ndarray) -> None:
        for fold in range(3):
            is_validation = np.arange(len(y)) % 3 == fold
            peer.predict(peer.fit((select_rows(x, ~is_validation), y[~is_validation]), None, **options), select_rows(x, is_validation))

    for split in data["splits"]:
        times_reading = stages and split["train"]["form"] == "csv"
        train = measure_time("read", lambda: load_rows(split["train"])) if times_reading else load_rows(split["train"])
        validation = load_rows(split["validation"], train[0]) if "validation" in split else None
        model = measure_time("train", lambda: peer.fit(train, validation, **options))
        test, _ = load_rows(split["test"], train[0])
        predicted = measure_time("predict", lambda: peer.predict(model, test)) if stages else peer.predict(model, test)
        if data["task"] == "binary" and predicted.ndim == 1:
            predicted = np.column_stack([1 - predicted, predicted])
        predictions += predicted.ravel().tolist()
        if stages:
            measure_time("bin", lambda: peer.fit(train, None, **{**options, "rounds": 1}))
            measure_time("3-fold CV", lambda: cross_validate(*train))
            measure_time("SHAP", lambda: peer.explain(model, select_rows(test, slice(EXPLAINED_ROWS))))
            saved = measure_time("save", lambda: pickle.dumps(model))
            measure_time("load", lambda: pickle.loads(saved))

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"timings": timings, "predictions": predictions, "peakBytes": peak}


print(json.dumps(main(json.loads(sys.argv[1]))))
