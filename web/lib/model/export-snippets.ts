// The usage snippet of each export format. docs/export.md shows the same code, and the tests run it.

/** Python that turns rows into the matrix of a LightGBM, XGBoost or ONNX export. */
export const ENCODE = `import numpy as np, pandas as pd

def encode(recipe, frame, dtype):
    """Turns a DataFrame of raw values into the matrix that the exported model takes."""
    def read(column):
        cells = frame[column["name"]].replace("", None)
        if column["kind"] == "date":
            times = pd.to_datetime(cells, utc=True, format="ISO8601")
            return ((times - pd.Timestamp(0, tz="UTC")) // pd.Timedelta(1, "ms")).to_numpy(float)
        if column["kind"] == "number":
            numbers = cells.to_numpy(float, na_value=np.nan)
            return np.where(np.isin(numbers, column["missing"]), np.nan, numbers.clip(-np.finfo(float).max, np.finfo(float).max))
        codes, texts = dict(column["codes"]), cells.astype(str).str.strip()
        if column["ignoresCase"]:
            texts = texts.str.translate({letter: letter + 32 for letter in range(65, 91)})
        other = np.nan if column["other"] < 0 else column["other"]
        return np.where(cells.isna(), np.nan, [codes.get(text, other) for text in texts])

    def derive(spec):
        kind, x = spec["kind"], columns[spec["columns"][0]]
        if kind == "lookup":
            keys = np.nan_to_num([columns[index] + 1 for index in spec["columns"]]).astype(int).T
            x = np.array([spec["table"].get(" ".join(map(str, key)), spec["fallback"]) for key in keys])
        elif kind == "nonzero":
            x = np.where(abs(x) <= np.float32(1e-35), np.nan, x)
        elif kind != "column":
            x = getattr(pd.to_datetime(x, unit="ms"), kind).to_numpy(float)
        if "thresholds" not in spec:
            return x
        rank = np.searchsorted(spec["thresholds"], x)
        if spec.get("ranked"):
            return np.where(np.isnan(x), np.nan, rank)
        # Rounding to float32 must not carry a value across a threshold.
        limit = np.finfo("f").max
        edges = np.clip(spec["thresholds"], -limit, np.nextafter(limit, 0)).astype("f")
        return np.clip(x, np.r_[-limit, np.nextafter(edges, limit)][rank], np.r_[edges, limit][rank])

    columns = [read(column) for column in recipe["cells"]]
    return np.column_stack([derive(spec) for spec in recipe["inputs"]]).astype(dtype)`;

export const LIGHTGBM = `import json, lightgbm

text = open("model.txt", encoding="utf-8").read()
recipe = json.loads(text.split("\\ntabboost:")[1].splitlines()[0])
booster = lightgbm.Booster(model_str=text)
predictions = booster.predict(encode(recipe, frame, "float64"))`;

export const XGBOOST = `import json, xgboost

booster = xgboost.Booster(model_file="model.json")
recipe = json.loads(booster.attr("tabboost"))
predictions = booster.predict(xgboost.DMatrix(encode(recipe, frame, "float32")))`;

export const ONNX = `import json, onnxruntime

session = onnxruntime.InferenceSession("model.onnx")
recipe = json.loads(session.get_modelmeta().custom_metadata_map["tabboost"])
[predictions] = session.run(None, {"input": encode(recipe, frame, "float32")})`;

export const TABBOOST = `import { loadModel } from 'tabboost/predict';

const model = await loadModel(await fetch('model.json'));
model.predict(row); // a row maps column names to values`;

export const JAVASCRIPT = `import { predict, predictProba } from './model.mjs';

predict(row); // a row maps column names to values`;

export const PYTHON = `from model import predict, predict_proba

predict(row)  # a row maps column names to values`;

export const C = `#include "model.c"

const char *row[MODEL_COLUMNS] = {0}; /* each cell's text, in the order of model_columns */
double out[MODEL_OUTPUTS];            /* the numbers, or the probabilities of model_classes */
int failed = model_predict(row, out);`;

export const SQL = `CREATE TEMP VIEW input AS SELECT * FROM your_table;
.read model.sql`;
