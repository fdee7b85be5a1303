"""From `import` to a LightGBM model with its defaults. Starting Python is not timed."""

import json
import sys
import time

trial = json.loads(sys.argv[1])
start_time = time.perf_counter()

import lightgbm
import pandas

x = pandas.read_csv(trial["file"])
y = x.pop(trial["target"])
x = x.astype(dict.fromkeys(x.select_dtypes(exclude="number"), "category"))
model = lightgbm.LGBMClassifier(verbose=-1).fit(x, y)
seconds = time.perf_counter() - start_time
print(json.dumps({"seconds": seconds, "accuracy": model.score(x, y)}))
