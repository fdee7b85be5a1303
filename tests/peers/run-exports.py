"""Runs each job's exports in the real library, compiler or database, and saves their predictions.

Each subdirectory of the argument is a job, written by export-runners.ts.
"""

import ctypes
import functools
import importlib.util
import json
import os
import re
import sqlite3
import subprocess
import sys
import traceback
from pathlib import Path

import numpy as np
import pandas as pd


def run_usage_snippet(export_format, job):
    scope = {"frame": pd.DataFrame(job["rows"], dtype=object)}
    exec(Path(f"{export_format}.usage").read_text(), scope)
    return {"values": np.ravel(scope["predictions"]).tolist()}


def run_onnx_session(inputs):
    import onnxruntime

    return {"values": onnxruntime.InferenceSession("model.onnx").run(None, inputs)[0].ravel().tolist()}


def run_onnx_on_matrix(job):
    return run_onnx_session({"input": pd.DataFrame(job["rows"]).drop(columns="y").to_numpy("float32")})


def run_onnx_with_offset(job):
    frame = pd.DataFrame(job["rows"])
    return run_onnx_session({"input": frame[["a", "b"]].to_numpy("float32"), "offset": frame[["exposure"]].to_numpy("float32")})


def run_lightgbm_on_frame(job):
    import lightgbm

    frame = pd.DataFrame(job["rows"]).drop(columns="y").astype({"side": "category"})
    return {"values": lightgbm.Booster(model_file="model.txt").predict(frame).ravel().tolist()}


def run_python(job):
    spec = importlib.util.spec_from_file_location("model", "model.py")
    model = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(model)
    labels = [model.predict(row) for row in job["rows"]]
    values = [model.predict_proba(row) for row in job["rows"]] if job["hasProbabilities"] else labels
    return {"values": np.ravel(values).tolist(), "labels": labels}


def run_c(job):
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
    subprocess.run([os.environ.get("CC", "cc"), *flags, "model.c", "-o", "model.so", "-lm"], check=True)
    model = ctypes.CDLL(str(Path("model.so").resolve()))
    macros = dict(re.findall(r"^#define (\w+) (\d+)$", Path("model.c").read_text(), re.M))
    TextRow = ctypes.c_char_p * int(macros["MODEL_COLUMNS"])
    names = [name.decode() for name in TextRow.in_dll(model, "model_columns")]
    result = {"values": []}
    for row in job["rows"]:
        cells = TextRow(*(None if row[name] is None else str(row[name]).encode() for name in names))
        outputs = (ctypes.c_double * int(macros["MODEL_OUTPUTS"]))()
        status = model.model_predict(cells, outputs)
        assert status == 0, f"model_predict returned {status} for {row}"
        result["values"] += outputs
        if hasattr(model, "model_label"):
            model.model_label.restype = ctypes.c_char_p
            result.setdefault("labels", []).append(model.model_label(outputs).decode())
    return result


def run_sql(job):
    database = sqlite3.connect(":memory:")
    names = list(job["rows"][0])
    database.execute("CREATE TABLE input (%s)" % ", ".join('"%s"' % name.replace('"', '""') for name in names))
    database.executemany("INSERT INTO input VALUES (%s)" % ", ".join("?" * len(names)), [[row[name] for name in names] for row in job["rows"]])
    table = pd.read_sql(Path("model.sql").read_text(), database)
    predictions = table.filter(regex="^prediction")
    values = table.filter(regex="^probability") if job["hasProbabilities"] else predictions
    return {"values": values.to_numpy().ravel().tolist(), "labels": predictions.squeeze(axis="columns").to_numpy().tolist()}


RUNNERS = {
    **{name: functools.partial(run_usage_snippet, name) for name in ["lightgbm", "xgboost", "onnx"]},
    "onnx_matrix": run_onnx_on_matrix,
    "onnx_offset": run_onnx_with_offset,
    "lightgbm_frame": run_lightgbm_on_frame,
    "python": run_python,
    "c": run_c,
    "sql": run_sql,
}

for directory in sorted(Path(sys.argv[1]).iterdir()):
    os.chdir(directory)
    job = json.loads(Path("job.json").read_text())
    results = {}
    for runner in job["runners"]:
        try:
            results[runner] = RUNNERS[runner](job)
        except Exception:
            results[runner] = {"error": traceback.format_exc()}
    Path("results.json").write_text(json.dumps(results))
