"""A rule as JSON.

docs/reference/files.md describes the format, and every later release must read it.
"""

import json
import math
import os
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..choosing.costs import Costs
from ..choosing.decisions import check_order
from ..choosing.goal import Goal
from ..files import write_safely
from ..inputs.checks import as_count, as_number, as_share, check_choice
from ..inputs.labels import Classes, plain
from ..inputs.scoring import Scoring
from .agreement import check_agrees, check_parts_agree
from .fields import RuleFields
from .upgrades import upgraded

FORMAT = "roc_widget rule"
VERSION = 3
_FIGURE = ("estimate", "low", "high")
#: Labels that JSON has no type for: how each is told, written and read.
_TYPES: dict[str, tuple[Any, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "timestamp": (datetime | np.datetime64, lambda v: pd.Timestamp(v).isoformat(), pd.Timestamp),
    "date": (date, str, date.fromisoformat),
    "float": (float, str, float),
    "decimal": (Decimal, str, Decimal),
    "period": (pd.Period, lambda v: [str(v.start_time), v.freqstr], lambda v: pd.Period(*v)),
    "tuple": (tuple, lambda v: _labels_as_json(v), lambda v: tuple(_labels_from_json(v))),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "interval": (
        pd.Interval,
        lambda v: [*_labels_as_json(map(plain, (v.left, v.right))), v.closed],
        lambda v: pd.Interval(_interval_end(v[0]), _interval_end(v[1]), v[2]),
    ),
    "duration": (timedelta | np.timedelta64, lambda v: str(pd.Timedelta(v)), pd.Timedelta),
}


def _label_as_json(label: Any) -> Any:
    is_finite = type(label) is float and math.isfinite(label)
    if label is None or type(label) in (bool, int, str) or is_finite:
        return label
    for name, (kind, write, _) in _TYPES.items():
        if isinstance(label, kind):
            return {"type": name, "value": write(label)}
    raise TypeError(
        f"{label!r} cannot be saved as a label or a group. Convert it to text or numbers."
    )


def _label_from_json(label: Any) -> Any:
    if isinstance(label, list):
        raise TypeError(f"{label!r} is not a label")
    return _TYPES[label["type"]][2](label["value"]) if isinstance(label, dict) else label


def _interval_end(end: Any) -> Any:
    """Format 1 wrote each end as text, a number's too."""
    if not isinstance(end, str):
        return _label_from_json(end)
    return pd.Timestamp(end) if ":" in end else float(end)


def _labels_as_json(labels: Any) -> Any:
    return None if labels is None else list(map(_label_as_json, labels))


def _labels_from_json(labels: Any) -> Any:
    return None if labels is None else list(map(_label_from_json, labels))


def save(rule: RuleFields, path: str | os.PathLike[str]) -> Path:
    parts = [{"name": _label_as_json(name), **_content(part)} for name, part in rule.parts.items()]
    split = {"by": rule.by, "crossed": rule.crossed, "parts": parts} if rule.by else {}
    content = {"format": FORMAT, "version": VERSION, **_content(rule), **split}
    text = json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False)
    return write_safely(path, f"{text}\n")


def _content(rule: RuleFields) -> dict[str, Any]:
    classes, scoring, search, costs = rule.classes, rule.scoring, rule.search, rule.costs
    return {
        "threshold": rule.threshold,
        "review_from": rule.review_from,
        "direction": rule.direction,
        "labels": {
            "positive": _label_as_json(classes.positive),
            "negative": _label_as_json(classes.negative),
            "column": classes.column,
        },
        "scores": {
            "name": scoring.name,
            "precision": rule.score_type,
            "within_unit_range": rule.within_unit_range,
            "levels": _labels_as_json(scoring.levels),
            "columns": _labels_as_json(scoring.columns),
            "kind": scoring.kind,
            "method": scoring.method,
            "provenance": scoring.provenance,
        },
        "costs": costs and {**costs.flat, "review": costs.review},
        "prevalence": rule.prevalence,
        "search": search
        and {
            "metric": search.metric,
            "at_least": {limit.metric: limit.bound for limit in search.limits if limit.sign > 0},
            "at_most": {limit.metric: limit.bound for limit in search.limits if limit.sign < 0},
            "confidence": search.confidence,
            "asked_confidence": rule.asked_confidence,
            "not_met": list(map(str, rule.not_met)),
            "approximate": rule.approximate,
            "per": search.per,
        },
        **({"sampling": rule.read_with} if rule.read_with else {}),
        "searched": rule.searched,
        "rough": rule.rough,
        "cases": rule.cases,
        "labelled": rule.labelled,
        "counts": dict(rule.counts),
        "figures": {n: dict(zip(_FIGURE, one, strict=True)) for n, one in rule.figures.items()},
        "sizes": dict(rule.sizes),
    }


def load(path: Any) -> tuple[dict[str, Any], dict[Any, dict[str, Any]]]:
    """The rule's own fields, and those of each part. ``path`` may be an open file."""
    is_path = isinstance(path, str | os.PathLike)
    name = repr(str(path if is_path else getattr(path, "name", "The file")))
    try:
        text = Path(path).expanduser().read_bytes() if is_path else path.read()
        content = json.loads(text, object_pairs_hook=_without_twins)
    except RecursionError:
        raise ValueError(f"{name} is not a rule: it is nested too deeply.") from None
    except ValueError as error:
        raise ValueError(f"{name} is damaged, or is not a rule: {error}.") from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError(f"{name} is not a rule that roc_widget saved.")
    if isinstance(version := plain(content.get("version")), int) and version > VERSION:
        raise ValueError(
            f"{name} is in format {version}, and this release reads up to {VERSION}. "
            "Upgrade roc_widget."
        )
    try:
        content = upgraded(content, as_count("version", plain(content["version"]), 1, VERSION))
        fields, parts = _fields(content), []
        if "by" in content:
            check_choice("by", content["by"], ("group", "label", "period", "fold"))
            as_count("the number of parts", len(content["parts"]), 1, 2**53)
            parts = [(_label_from_json(part["name"]), _fields(part)) for part in content["parts"]]
            fields |= {"by": content["by"], "crossed": tuple(content["crossed"])}
        check_parts_agree(fields, [own for _, own in parts])
        return fields, _without_twins(parts)
    except KeyError as error:
        raise ValueError(f"{name} is damaged: it lacks {error}.") from None
    except RecursionError:
        raise ValueError(f"{name} is damaged: a label is nested too deeply.") from None
    except (AttributeError, TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"{name} is damaged: {error}") from None


def _without_twins(pairs: list[tuple[Any, Any]]) -> dict[Any, Any]:
    """JSON lets a key stand twice, and readers differ on which one counts."""
    if twins := [key for key, times in Counter(key for key, _ in pairs).items() if times > 1]:
        raise ValueError(f"{twins[0]!r} stands twice")
    return dict(pairs)


def _search_fields(search: dict[str, Any]) -> dict[str, Any]:
    goal = Goal.read(search["metric"], search["at_least"], search["at_most"], search["confidence"])
    if strays := set(search["not_met"]) - set(map(str, goal.limits)):
        raise ValueError(f"not_met names {strays.pop()!r}, which is none of its limits.")
    return {
        "approximate": bool(search["approximate"]),
        "search": replace(goal, per=_optional(as_number, "per", search["per"])),
        "not_met": tuple(limit for limit in goal.limits if str(limit) in search["not_met"]),
        "asked_confidence": _optional(as_share, "asked_confidence", search["asked_confidence"]),
    }


def _optional(check: Callable[..., Any], name: str, value: Any, *bounds: int) -> Any:
    return None if value is None else check(name, value, *bounds)


def _fields(content: dict[str, Any]) -> dict[str, Any]:
    labels, scores, direction = content["labels"], content["scores"], content["direction"]
    check_choice("direction", direction, ("higher", "lower"))
    check_choice("precision", scores["precision"], ("float64", "float32", "float16"))
    threshold = _optional(as_number, "threshold", content["threshold"])
    if (review_from := _optional(as_number, "review_from", content["review_from"])) is not None:
        check_order(review_from, as_number("threshold", threshold), direction)
    positive, negative = _labels_from_json([labels["positive"], labels["negative"]])
    columns, levels = _labels_from_json(scores["columns"]), _labels_from_json(scores["levels"])
    if positive in (None, negative) or (columns and positive not in columns):
        raise ValueError(f"{positive!r} cannot be the positive class.")
    origin = {key: scores[key] for key in ("kind", "method", "provenance")}
    costs, search = content["costs"], content["search"]
    fields: dict[str, Any] = {
        "threshold": threshold,
        "review_from": review_from,
        "direction": direction,
        "score_type": scores["precision"],
        "classes": Classes(positive, negative, labels["column"]),
        "scoring": Scoring(scores["name"], levels and tuple(levels), columns, **origin),
        "within_unit_range": bool(scores["within_unit_range"]),
        "costs": costs and Costs(**{name: as_number(name, cost) for name, cost in costs.items()}),
        "prevalence": _optional(as_share, "prevalence", content["prevalence"]),
        **(_search_fields(search) if search else {}),
        "searched": bool(content["searched"]),
        "rough": tuple(content["rough"]),
        "read_with": tuple(content.get("sampling", ())),
        "cases": as_count("cases", plain(content["cases"]), int(threshold is not None), 2**53),
        "labelled": _optional(as_count, "labelled", content["labelled"], 0, 2**53),
        "counts": {name: as_number(name, count) for name, count in content["counts"].items()},
        "sizes": {name: as_number(name, size) for name, size in content["sizes"].items()},
        "figures": {
            name: tuple(_optional(as_number, name, figures[key]) for key in _FIGURE)
            for name, figures in content["figures"].items()
        },
    }
    check_agrees(RuleFields(**fields))
    return fields
