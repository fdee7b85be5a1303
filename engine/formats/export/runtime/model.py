"""A model trained by tabboost. This module depends only on the standard library.

    predict(row)        the predicted label or number
    predict_proba(row)  the class probabilities, in the order of CLASSES

A row maps each name in FEATURES to a value: a number, a category, or a date (a datetime, a date, an ISO 8601
string or milliseconds since the Unix epoch). None, NaN, '' and unseen categories are missing values.
A row that lacks one of the names raises KeyError.
"""

import datetime
import json
import math
import re
import sys

# A tree is [first output, output count, nodes, leaf values]. A node is five consecutive elements: feature
# index, threshold or the category codes that go left, whether missing values go left, left child, right child.
# A negative child is ~leaf_index.
_MODEL = json.loads(r'''__MODEL_DATA__''')

FEATURES = [column["name"] for column in _MODEL["columns"]]
CLASSES = _MODEL["classes"]

_NODE_SIZE = 5
_ZERO_THRESHOLD = 1.0000000180025095e-35
_IS_SINGLE_LABEL = _MODEL["task"] in ("binary", "multiclass")
_CODES_BY_COLUMN = {column["name"]: dict(column.get("codes", [])) for column in _MODEL["columns"]}
_ASCII_LOWERCASE = {code_point: code_point + 32 for code_point in range(65, 91)}
_EPOCH = datetime.datetime(1970, 1, 1, tzinfo=datetime.timezone.utc)


def _encode_category(column, text):
    codes = _CODES_BY_COLUMN[column["name"]]
    key = text.translate(_ASCII_LOWERCASE) if column["ignoresCase"] else text
    other_code = column["other"] if column["other"] >= 0 and re.search(r"\d", text) else None
    return codes.get(key, codes.get(key.strip(), other_code))


def _parse_text(column, text):
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if not re.search(r"\d|^[-+]?inf(inity)?$", text, re.I):
        return None
    try:
        if column["kind"] == "date":
            return datetime.datetime.fromisoformat(text.replace("Z", "+00:00"))
        return float(text)
    except ValueError:
        raise ValueError(f"{column['name']}: cannot parse {text!r} as a {column['kind']}") from None


def _to_timestamp(date):
    if not isinstance(date, datetime.datetime):
        date = datetime.datetime(date.year, date.month, date.day)
    date = date if date.tzinfo else date.replace(tzinfo=datetime.timezone.utc)
    return (date - _EPOCH) // datetime.timedelta(milliseconds=1)


def _to_datetime(timestamp):
    return _EPOCH + datetime.timedelta(milliseconds=math.floor(timestamp))


def _encode_cell(row, column):
    """Returns a number, a category code, a timestamp in milliseconds, or None for a missing value."""
    if column["name"] not in row:
        raise KeyError(f"The row lacks the model's column {column['name']!r}. Use None for a missing value.")
    value = row[column["name"]]
    if value is None or (not isinstance(value, str) and str(value) in ("nan", "NaN", "NaT", "<NA>")):
        return None
    if column["kind"] == "category":
        return _encode_category(column, str(value))
    if isinstance(value, str):
        value = _parse_text(column, value.strip())
    if isinstance(value, datetime.date):
        value = _to_timestamp(value)
    if value is None or float(value) in column["missing"]:
        return None
    return min(max(float(value), -sys.float_info.max), sys.float_info.max)


def _look_up_categories(codes, transform):
    key = " ".join("0" if code is None else str(code + 1) for code in codes)
    return transform["table"].get(key, transform["fallback"])


def _propagate_missing(function):
    """Makes a transform from a function of one non-missing cell."""
    return lambda cells, _: None if cells[0] is None else function(cells[0])


# The feature transforms by kind. Each takes the cells of its columns, and its entry in _MODEL["transforms"].
_TRANSFORMS = {
    "column": lambda cells, _: cells[0],
    "year": _propagate_missing(lambda timestamp: _to_datetime(timestamp).year),
    "month": _propagate_missing(lambda timestamp: _to_datetime(timestamp).month),
    "weekday": _propagate_missing(lambda timestamp: _to_datetime(timestamp).weekday()),
    "hour": _propagate_missing(lambda timestamp: _to_datetime(timestamp).hour),
    "lookup": _look_up_categories,
    "nonzero": _propagate_missing(lambda value: None if abs(value) <= _ZERO_THRESHOLD else value),
}


def _apply_transform(transform, cells):
    return _TRANSFORMS[transform["kind"]]([cells[index] for index in transform["columns"]], transform)


def _find_leaf(nodes, feature_values):
    node_index = 0 if nodes else ~0
    while node_index >= 0:
        start = _NODE_SIZE * node_index
        value, condition = feature_values[nodes[start]], nodes[start + 1]
        if value is None:
            goes_left = nodes[start + 2]
        else:
            goes_left = value in condition if isinstance(condition, list) else value <= condition
        node_index = nodes[start + 3] if goes_left else nodes[start + 4]
    return ~node_index


def predict_raw(row):
    """Returns the raw scores, before the inverse link function: for example, log-odds."""
    cells = [_encode_cell(row, column) for column in _MODEL["columns"]]
    feature_values = [_apply_transform(transform, cells) for transform in _MODEL["transforms"]]
    offset = _encode_cell(row, _MODEL["offset"]) if _MODEL["offset"] else 0.0
    if offset is None:
        raise ValueError(f"{_MODEL['offset']['name']}: the offset is missing")
    scores = [base_score + offset for base_score in _MODEL["baseScores"]]
    for first_output, output_count, nodes, leaf_values in _MODEL["trees"]:
        leaf_start = _find_leaf(nodes, feature_values) * output_count
        for i in range(output_count):
            scores[first_output + i] += leaf_values[leaf_start + i]
    return scores


def _apply_link(scores):
    link = _MODEL["link"]
    if link == "sigmoid":
        return [1 / (1 + math.exp(min(-score, 700))) for score in scores]
    if link == "exp":
        return [math.exp(score) for score in scores]
    if link == "softmax":
        max_score = max(scores)
        exponentials = [math.exp(score - max_score) for score in scores]
        total = sum(exponentials)
        return [exponential / total for exponential in exponentials]
    return sorted(scores) if link == "sorted" else scores


def predict_proba(row):
    if not _IS_SINGLE_LABEL and _MODEL["task"] != "multilabel":
        raise TypeError(f"A {_MODEL['task']} model has no class probabilities. Call predict.")
    outputs = _apply_link(predict_raw(row))
    return [1 - outputs[0], outputs[0]] if _IS_SINGLE_LABEL and len(outputs) == 1 else outputs


def _select_class(probabilities):
    decision = _MODEL["decision"]
    if decision:
        positive_index = decision["positiveClassIndex"]
        if probabilities[positive_index] >= decision["threshold"]:
            return CLASSES[positive_index]
        probabilities[positive_index] = -math.inf
    return CLASSES[probabilities.index(max(probabilities))]


def predict(row):
    if _IS_SINGLE_LABEL:
        return _select_class(predict_proba(row))
    outputs = _apply_link(predict_raw(row))
    if _MODEL["task"] == "multilabel":
        outputs = [(CLASSES or [0, 1])[probability > 0.5] for probability in outputs]
    return outputs[0] if len(outputs) == 1 else outputs
