"""Runs the Python code blocks of docs/dask.md on a local cluster of two workers, in each case's directory."""

import json
import os
import re
import sys
from pathlib import Path

import dask
import dask.dataframe
import pandas
from dask.distributed import Client, LocalCluster

if __name__ == "__main__":
    docs_directory = Path(__file__).parent.parent.parent / "docs"
    read_code_blocks = lambda page: re.findall(r"```python\n(.*?)```", (docs_directory / page).read_text(), re.S)
    code = [block for block in read_code_blocks("export.md") if "def encode" in block] + read_code_blocks("dask.md")
    dask.config.set({"xgboost.scheduler_address": "127.0.0.1"})
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster, Client(cluster) as client:
        for directory in sorted(Path(sys.argv[1]).iterdir()):
            os.chdir(directory)
            client.run(os.chdir, directory)
            frame = pandas.DataFrame(json.loads(Path("rows.json").read_text()))
            scope = {"client": client, "table": dask.dataframe.from_pandas(frame, npartitions=4)}
            exec("\n".join(code), scope)
            recipe = json.loads(Path("continued.txt").read_text().split("\ntabboost:")[1].splitlines()[0])
            raw_scores = {
                "txt": scope["estimator"].booster_.predict(scope["encode"](recipe, frame, "float64"), raw_score=True),
                "json": scope["xgboost"].Booster(model_file="continued.json").inplace_predict(scope["encode"](scope["recipe"], frame, "float32"), predict_type="margin"),
            }
            Path("raw.json").write_text(json.dumps({extension: scores.ravel().tolist() for extension, scores in raw_scores.items()}))
