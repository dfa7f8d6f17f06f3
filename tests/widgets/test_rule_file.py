"""Whatever saves also loads, every format still opens, and a damaged file says what is wrong."""

import datetime
import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import roc_widget as rw
from tests.oracle import normal

Y, SCORES = normal(400, prevalence=0.3)
SAMPLE = Path(__file__).parents[1] / "data/rule_format_1.json"
SECOND = SAMPLE.with_name("rule_format_2.json")
TIMES = pd.to_datetime(["2024-01-01 00:00:00.000000001", "2024-01-02 00:00:00.000000002"])


@pytest.mark.parametrize(
    "labels",
    [
        (0, 1),
        ("0", "1"),
        (False, True),
        (0.5, 2.5),
        ("ok", "</b>é"),
        (datetime.date(2020, 1, 1), datetime.date(2021, 1, 1)),
    ],
)
def test_labels_keep_their_types(tmp_path, labels):
    widget = rw.ROCWidget([*labels, *labels], [0.1, 0.9, 0.2, 0.8], pos_label=labels[1])
    answers = rw.Rule.load(widget.rule.save(tmp_path / "r.json")).predict([0.1, 0.9]).tolist()
    assert [(one, type(one)) for one in answers] == [(one, type(one)) for one in labels]


def test_the_first_format_still_opens_whole(tmp_path):
    rule = rw.Rule.load(SAMPLE)
    assert rule.predict([0.9, 0.5, 0.1]).tolist() == ["malignant", None, "benign"]
    assert (rule.costs, rule.search.confidence) == (rw.Costs(fp=20, fn=100, review=2), 0.95)
    saved, was = (
        json.loads(path.read_text("utf-8")) for path in (rule.save(tmp_path / "r.json"), SAMPLE)
    )
    for part in ("search", "scores"):
        assert saved[part].items() >= was.pop(part).items()
    assert (saved | {"version": 1}).items() >= was.items()
    assert rw.Rule.load(tmp_path / "r.json") == rule


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda text: text[:200], "is damaged"),
        (lambda text: "[]", "is not a rule"),
        (lambda text: "[" * 200_000 + "]" * 200_000, "nested too deeply"),
        (lambda text: text.replace('"threshold"', '"threshold": 0.9, "threshold"'), "stands twice"),
        (lambda text: text.replace('"version": 1', '"version": 9'), "Upgrade roc_widget"),
        (lambda text: text.replace('"threshold"', '"treshold"'), "lacks 'threshold'"),
        (lambda text: text.replace('"higher"', '"lower"'), "must be at least"),
        (lambda text: text.replace('"benign"', '"malignant"'), "cannot be the positive"),
    ],
)
def test_a_bad_file_says_what_is_wrong(tmp_path, damage, reason):
    (tmp_path / "bad.json").write_text(damage(SAMPLE.read_text("utf-8")), "utf-8")
    with pytest.raises(ValueError, match=reason):
        rw.Rule.load(tmp_path / "bad.json")


def test_the_second_format_still_opens_whole(tmp_path):
    rule = rw.Rule.load(SECOND)
    assert rule.predict([0.03, 0.001], group=["female", "male"]).tolist() == [1, 0]
    women, men = rule.parts.values()
    assert (women.search.confidence, women.approximate, women.searched) == (0.9, True, True)
    assert (str(*men.not_met), men.asked_confidence) == ("recall >= 0.7", 0.9)
    saved = json.loads(rule.save(tmp_path / "r.json").read_bytes())
    for part, old in zip(saved["parts"], json.loads(SECOND.read_bytes())["parts"], strict=True):
        assert part == old | {"sizes": part["sizes"]}
    assert rw.Rule.load(tmp_path / "r.json") == rule


def test_the_third_format_still_opens_whole(tmp_path):
    third = SECOND.with_name("rule_format_3.json")
    rule = rw.Rule.load(third)
    assert (rule.threshold, list(rule.thresholds), rule.cases) == (None, ["female", "male"], 5912)
    assert (str(*rule.not_met), rule.parts["male"].search.confidence) == ("flagged <= 1000", 0.9)
    saved = json.loads(rule.save(tmp_path / "r.json").read_bytes())
    assert saved == json.loads(third.read_bytes())
    rule = rw.Rule.load(SECOND.with_name("rule_format_3_detector.json"))
    assert (str(*rule.search.limits), rule.search.confidence) == ("fp_per_unit <= 1", 0.95)


@pytest.mark.parametrize(
    "pair",
    [
        TIMES,
        TIMES.tz_localize("Europe/Oslo"),
        TIMES.to_numpy(),
        TIMES - TIMES[0],
        TIMES.to_period("D"),
        pd.IntervalIndex.from_breaks(pd.date_range("2024", periods=3)),
        pd.IntervalIndex.from_breaks([-np.inf, 0.5, np.inf]),
        pd.IntervalIndex.from_breaks([1, 2, 2**60]),
    ],
)
def test_odd_labels_and_groups_load_and_predict(tmp_path, pair):
    column = pd.Series(pair).take(Y.astype(int)).reset_index(drop=True)
    low, high = pd.Series(pair).tolist()
    zoned = rw.ROCWidget(column, SCORES, pos_label=high, review_from=0.2).rule
    rule = rw.Rule.load(zoned.save(tmp_path / "labels.json"))
    assert (rule, rule.predict([0.1, 0.3, 0.9]).tolist()) == (zoned, [low, None, high])
    assert rule.predict(0.9) == high
    widget = rw.CompareWidget.by_group(Y[::-1], SCORES[::-1], column)
    widget.thresholds = {low: 0.2, high: 0.7}
    rule = rw.Rule.load(widget.rule.save(tmp_path / "groups.json"))
    assert (rule, rule.predict([0.5, 0.5], group=pair).tolist()) == (widget.rule, [True, False])


def test_whole_numbers_may_have_a_point(tmp_path):
    content = json.loads(SAMPLE.read_bytes(), parse_int=float)
    (tmp_path / "r.json").write_text(json.dumps(content))
    assert rw.Rule.load(tmp_path / "r.json") == rw.Rule.load(SAMPLE)


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda rule, part: rule["parts"].append(part), "'female' stands twice"),
        (lambda rule, part: part["search"]["at_least"].update(recall=0.999), "as met, but"),
        (lambda rule, part: part["search"]["at_least"].update(f1=0.1), "no figure for it"),
        (lambda rule, part: part["search"].update(confidence=0.99), "not asked for"),
        (lambda rule, part: part["counts"].update(tp=1), "its counts"),
        (lambda rule, part: part.update(review_from=0.0), "does not fit counts"),
        (lambda rule, part: part.update(direction="lower"), "their own direction"),
    ],
)
def test_a_rule_that_disagrees_with_itself_is_refused(tmp_path, edit, reason):
    content = json.loads(SECOND.read_bytes())
    edit(content, content["parts"][0])
    (tmp_path / "r.json").write_text(json.dumps(content))
    with pytest.raises(ValueError, match=reason):
        rw.Rule.load(tmp_path / "r.json")


def test_saving_respects_the_file_that_is_there(tmp_path):
    rule, path = rw.Rule.load(SAMPLE), tmp_path / "rule.json"
    path.write_text("old")
    path.chmod(0o444)
    with pytest.raises(PermissionError, match=r"read-only.*rule\.json"):
        rule.save(path)
    assert path.read_text() == "old"
    path.chmod(0o640)
    # Only the superuser can give a file away.
    owner = 1234 if os.geteuid() == 0 else os.geteuid()
    os.chown(path, owner, -1)
    assert (rw.Rule.load(rule.save(path)), path.stat().st_uid) == (rule, owner)
    assert path.stat().st_mode & 0o777 == 0o640
    (tmp_path / "folder").mkdir()
    with pytest.raises(IsADirectoryError, match=r"^[^.]*folder'$"):
        rule.save(tmp_path / "folder")
    assert sorted(one.name for one in tmp_path.iterdir()) == ["folder", "rule.json"]
