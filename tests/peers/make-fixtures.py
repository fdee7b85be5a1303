"""Writes the small third-party models in tests/fixtures/models, which seed the fuzzers and the tests of corrupt files."""

import json
from pathlib import Path

import catboost
import lightgbm
import numpy as np
import pandas as pd
import xgboost

output_directory = Path(__file__).parent.parent / "fixtures/models"
random = np.random.default_rng(0)
frame = pd.DataFrame({"size": random.normal(size=200).round(1), "kind": pd.Categorical(random.choice(list("abcde"), 200))})
labels = (frame["size"] > 0) * 1 + frame["kind"].isin(["a", "d"])
frame.loc[::9, "size"] = np.nan

params = {"objective": "multiclass", "num_class": 3, "num_leaves": 3, "min_data_per_group": 5, "verbose": -1}
text = lightgbm.train(params, lightgbm.Dataset(frame, labels), 1).model_to_string()
(output_directory / "lightgbm.txt").write_text(text)

booster = xgboost.train({"max_depth": 2, "objective": "count:poisson"}, xgboost.DMatrix(frame, labels, enable_categorical=True), 2)
booster.save_model(output_directory / "xgboost.json")
booster.save_model(output_directory / "xgboost.ubj")

for name, policy in [("catboost.json", "SymmetricTree"), ("catboost-depthwise.json", "Depthwise")]:
    model = catboost.CatBoostClassifier(iterations=2, depth=2, border_count=4, grow_policy=policy, verbose=0, allow_writing_files=False)
    model.fit(frame[["size"]], labels).save_model(str(output_directory / name), format="json")
    saved = json.loads((output_directory / name).read_text())
    info = saved["model_info"]
    saved["model_info"] = {"class_params": info["class_params"], "params": {"loss_function": info["params"]["loss_function"]}}
    (output_directory / name).write_text(json.dumps(saved))
