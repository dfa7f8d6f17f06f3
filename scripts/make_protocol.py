"""Write the types and constants that the frontend shares. With --check, fail if they are stale."""

import dataclasses
import json
import sys
import types
import typing
from pathlib import Path
from typing import Any, Literal, get_args, get_origin, get_type_hints, is_typeddict

from roc_widget.browser import protocol
from roc_widget.choosing import confidence, goal, neighbours, outcome, search
from roc_widget.inputs import scoring
from roc_widget.panels import palette, spec, summaries, tracks, view
from roc_widget.stats import intervals, metrics, proportions
from roc_widget.table import table
from roc_widget.wording import searches

TARGET = Path(__file__).parents[1] / "js/core/protocol.ts"
#: By the module that declares and explains each.
CONSTANTS = {
    confidence: ["PROMISABLE"],
    goal: ["ROUNDING", "TOTALS"],
    intervals: ["FEW_CASES", "HUGE", "TRACE"],
    neighbours: ["HIGH_SHARES", "ROUND_NUMBERS"],
    outcome: ["RULE_OUT", "WIDE"],
    palette: ["SERIES"],
    proportions: ["FEW_EVENTS", "NOTHING"],
    scoring: ["PREMISE"],
    search: ["LOPSIDED"],
    searches: ["AIMS"],
    spec: ["AXIS_DEFAULTS", "MARK_DEFAULTS"],
    summaries: ["ZERO_IF_UNDEFINED"],
    table: ["MOST_UNKNOWN"],
    tracks: ["CROWD"],
    view: ["ZONE_LABELS"],
}
SIMPLE: dict[Any, str] = {
    Any: "unknown",
    bool: "boolean",
    int: "number",
    float: "number",
    str: "string",
    # A buffer in a notebook, and base64 on a page.
    bytes: "ArrayBufferView | string",
    None: "null",
    type(None): "null",
}


def typescript_type(kind: Any, records: dict[str, Any]) -> str:
    """A type in TypeScript. The records that it names are added to ``records``."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Literal:
        return " | ".join(f'"{value}"' for value in arguments)
    if is_typeddict(kind) or dataclasses.is_dataclass(kind):
        record: Any = kind
        records.setdefault(record.__name__, record)
        # The playground makes its arrays in the browser.
        return "Packed | Float64Array" if record is protocol.Packed else record.__name__
    inner = [typescript_type(one, records) for one in arguments if one is not ...]
    if origin in (typing.Union, types.UnionType):
        return " | ".join(inner)
    if origin is dict:
        return f"Record<{', '.join(inner)}>"
    if origin is list or ... in arguments:
        return f"({inner[0]})[]" if " | " in inner[0] else f"{inner[0]}[]"
    return f"[{', '.join(inner)}]" if origin is tuple else SIMPLE[kind]


def constant(name: str, value: Any) -> str:
    """A dict of numbers or of texts is looked up by any name."""
    kinds = {SIMPLE.get(type(one)) for one in value.values()} if isinstance(value, dict) else {None}
    kind = f": Record<string, {kinds.pop()}>" if len(kinds) == 1 and None not in kinds else ""
    return f"export const {name}{kind} = {json.dumps(value, ensure_ascii=False)};"


def declared(metric: metrics.Metric) -> dict[str, Any]:
    """Defaults are left out, since every saved page would carry them."""
    own = (one for one in dataclasses.fields(metric) if one.name != "compute")
    values = ((one.name, getattr(metric, one.name), one.default) for one in own)
    return {name: value for name, value, default in values if value != default}


def typescript() -> str:
    records = {name: kind for name, kind in vars(protocol).items() if is_typeddict(kind)}
    blocks = [
        "// Generated from roc_widget/browser/protocol.py, which explains each field. Do not edit."
    ]
    while len(blocks) <= len(records):
        name, record = list(records.items())[len(blocks) - 1]
        optional = getattr(record, "__optional_keys__", ())
        fields = [
            f"  {field}{'?' * (field in optional)}: {typescript_type(kind, records)};\n"
            for field, kind in get_type_hints(record).items()
        ]
        blocks.append(f"export interface {name} {{\n{''.join(fields)}}}")
    for name, record in (("STATE", protocol.State), ("CLASSROOM", protocol.ClassroomExtras)):
        keys = ", ".join(f'"{key}"' for key in record.__annotations__)
        blocks.append(f"export const {name}_KEYS = [{keys}] as const;")
    for module, names in CONSTANTS.items():
        blocks += [constant(name, getattr(module, name)) for name in names]
    every = metrics.GOALS | metrics.METRICS
    blocks.append(constant("DECLARED", {name: declared(one) for name, one in every.items()}))
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    if "--check" not in sys.argv:
        TARGET.write_text(typescript(), encoding="utf-8")
    elif TARGET.read_text("utf-8") != typescript():
        sys.exit("js/core/protocol.ts is stale. Run: make frontend")
