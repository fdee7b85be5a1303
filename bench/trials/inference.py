"""Trains the model that every contender is given, or times a library on it."""

import json
import sys
import time
from typing import Any, Callable

import lightgbm
import numpy as np
import xgboost

TRAINING_ROWS = 50_000

job = json.loads(sys.argv[1])
x = np.fromfile(job["rows"]["x"], "float32").reshape(-1, job["rows"]["columns"])
threads = job["threads"]
timings: dict[str, list[float]] = {}


def measure_time(name: str, task: Callable[[], Any], repeats: int = job["repeats"]) -> Any:
    for _ in range(repeats):
        start = time.perf_counter()
        result = task()
        timings.setdefault(name, []).append(time.perf_counter() - start)
    return result


def train() -> None:
    rows, y = x[:TRAINING_ROWS], np.fromfile(job["rows"]["y"])[:TRAINING_ROWS]
    if job["library"] == "lightgbm":
        params = {"objective": "binary", "verbose": -1, "num_threads": 1, **job["train"]}
        lightgbm.train(params, lightgbm.Dataset(rows, y)).save_model(job["file"])
    else:
        xgboost.train({"objective": "binary:logistic", "nthread": 1}, xgboost.DMatrix(rows, y), 100).save_model(job["file"])


def measure_inference() -> np.ndarray:
    content, explained = open(job["file"], "rb").read(), x[: job["explainedRows"]]
    if job["library"] == "lightgbm":
        model = measure_time("load", lambda: lightgbm.Booster(model_str=content.decode()))
        predict = lambda rows: model.predict(rows, num_threads=threads)
        measure_time("SHAP", lambda: model.predict(explained, num_threads=threads, pred_contrib=True), 1)
        measure_time("save", model.model_to_string)
    else:
        model = measure_time("load", lambda: xgboost.Booster({"nthread": threads}, model_file=bytearray(content)))
        predict = model.inplace_predict
        measure_time("SHAP", lambda: model.predict(xgboost.DMatrix(explained), pred_contribs=True), 1)
        measure_time("save", model.save_raw)
    measure_time("one row", lambda: predict(x[:1]), 300)
    return measure_time("predict", lambda: predict(x))


if "train" in job:
    train()
    print("{}")
else:
    print(json.dumps({"mean": float(measure_inference().mean(dtype="float64")), "timings": timings}))
