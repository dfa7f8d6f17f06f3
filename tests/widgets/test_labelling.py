"""Labelling as the browser drives it, and the file that keeps the answers."""

import base64
import io
import json
import re
import shutil
from pathlib import Path

import ipywidgets
import numpy as np
import pandas as pd
import polars as pl
import pytest
from IPython.display import Audio
from PIL import Image

import roc_widget as rw

pytestmark = pytest.mark.filterwarnings("ignore::roc_widget.Hint")
QUERIES = rw.datasets.queries()
SMALL = QUERIES[:1500]


class Person:
    """Answers from the truth."""

    def __init__(self, file, data=SMALL, **options):
        usual = {
            "show": ["text"],
            "pos_label": "food",
            "at_least": {"precision": 0.9},
            "panels": [],
        }
        self.w = rw.LabelWidget("score", data=data, file=file, **usual | options)
        self.truth, self.heard = list(data["topic"]), []
        self.w.send = self.heard.append
        self.give(None)

    def ask(self, question, details):
        self.w._take_message(self.w, {"id": "1", "ask": question, "details": details}, [])
        self.progress = " ".join(self.heard[-1]["progress"])
        return next(one for one in reversed(self.heard) if "id" in one)

    def give(self, row, answer=None, corrects=False):
        given = None if row is None else {"row": row, "answer": answer, "corrects": corrects}
        reply = self.ask("desk", {"given": given, "held": []})
        self.desk = reply["result"] or self.desk
        return reply["error"]

    def label(self, count, skips=lambda row: False):
        for _ in range(count):
            row = self.desk["queue"][0]
            answer = "positive" if self.truth[row] == "food" else "negative"
            assert self.give(row, "skip" if skips(row) else answer) is None
        return self


@pytest.fixture
def file(tmp_path):
    return tmp_path / "labels.jsonl"


def test_from_no_labels_to_a_rule_that_holds(file):
    person = Person(file, QUERIES).label(30)
    assert "After 30 labels, the limit cannot be promised. For now, " in person.progress
    w = person.label(120).w
    assert f"After 150 labels, {w.threshold} holds a precision of at least 0.9" in person.progress
    assert w.rule.search.confidence == 0.95
    assert (QUERIES["topic"][w.predict(QUERIES["score"]) == "food"] == "food").mean() >= 0.9
    assert w.labels.dropna().equals(QUERIES["topic"][w.labels.notna()].astype(w.labels.dtype))
    w.threshold = 0.9
    assert person.label(5).w.threshold == 0.9
    kept = file.read_text() + json.dumps(ipywidgets.Widget.get_manager_state(widgets=[w]))
    kept += w.save_html(file.with_suffix(".html")).read_text()
    assert not any(text in kept for text in QUERIES["text"][w.labels.notna()] if len(text) > 20)
    assert "score" not in json.dumps([person.desk, person.ask("past", 0)])


@pytest.mark.long
def test_skips_count_against_a_promise_and_do_not_come_back():
    person = Person(None, QUERIES, at_least={"precision": 0.97})
    person.label(200, skips=lambda row: person.truth[row] != "food" or row % 12 == 0)
    assert person.w.point.precision == 1
    assert not person.w.rule.search.confidence
    assert len(person.w._answers.ledger.given) == 200 > person.w.curve.n_labelled


def test_undo_and_corrections_are_kept(file):
    person = Person(file).label(3)
    last, (_, _, first) = person.desk["last"], person.ask("past", 0)["result"]
    person.give(last)
    assert person.desk["queue"][0] == last
    row = first["card"]["row"]
    for answer in ("skip", first["answer"]):
        person.give(row, answer, corrects=True)
    person.give(person.desk["last"])
    assert person.w.labels.count() == Person(file).w.labels.count() == 1
    person.give(person.desk["last"])
    assert person.w.labels.count() == Person(file).w.labels.count() == 2


@pytest.mark.parametrize("cut", [1, 2, 40, 125])
def test_a_torn_last_line_costs_at_most_its_own_answer(file, cut):
    Person(file).label(4)
    file.write_bytes(file.read_bytes()[:-cut])
    assert Person(file).label(2).w.labels.count() == Person(file).w.labels.count() == 5 + (cut == 1)


def test_two_widgets_share_a_file(file):
    one, two = Person(file), Person(file, seed=1)
    one.label(3), two.label(3), one.label(1)
    assert one.w.labels.equals(two.w.labels)
    assert two.w.curve.n_labelled == 7


def test_a_colleague_is_not_overwritten_and_both_move_on(file):
    one, two = Person(file), Person(file)
    row = two.desk["queue"][0]
    one.give(row, "positive")
    assert "answered elsewhere" in two.give(row, "negative")
    two.give(None)
    assert two.desk["queue"] != one.desk["queue"]
    assert two.desk["last"] is None
    # Both may write before either has read the other's line.
    last = file.read_text().splitlines()[-1]
    file.write_text(file.read_text() + last.replace('"positive"', '"negative"') + "\n")
    assert one.w.labels.dropna().to_dict() == {row: "food"}


def test_a_file_that_was_edited_is_read_again_or_its_line_is_named(file):
    person = Person(file).label(5)
    lines = file.read_text().splitlines()
    file.write_bytes("\r\n".join([*lines[:3], lines[3][:30], *lines[4:]]).encode("utf-8-sig"))
    assert person.label(1).w.labels.count() == 5
    file.write_text("\n".join([*lines[:4], lines[4] + ",", *lines[5:]]))
    assert "line 5 " in person.give(None)
    with pytest.raises(ValueError, match="line 5 "):
        Person(file)


def test_a_failed_write_is_shown_and_not_counted(file):
    person = Person(file).label(2)
    file.unlink(), file.mkdir()
    assert person.give(person.desk["queue"][0], "positive")
    assert person.w.curve.n_labelled == 2


def test_an_answer_never_lands_on_another_row(file):
    labels = Person(file).label(12).w.labels
    shuffled = SMALL.sample(frac=1, random_state=0)
    assert Person(file, shuffled).w.labels.sort_index().equals(labels)
    renumbered = shuffled.reset_index()
    assert Person(file, renumbered, id="index").w.curve.n_labelled == 12
    for data, options, reason in [
        (renumbered, {}, "has changed"),
        (QUERIES[2000:], {}, "None of the 12 rows"),
        (SMALL, {"pos_label": "other", "neg_label": "food"}, "holds answers for"),
        (pd.concat([SMALL, SMALL]), {}, "repeats"),
        (SMALL, {"show": ["text", "score"]}, "sway"),
    ]:
        with pytest.raises(ValueError, match=reason):
            Person(file, data, **options)


def test_another_kind_of_file_is_left_alone(file):
    file.write_text("text,label\n")
    with pytest.raises(ValueError, match="not a file of labels"):
        Person(file)
    assert file.read_text() == "text,label\n"


def test_after_retraining_old_answers_are_kept_and_count_once_drawn(file):
    Person(file).label(60)
    assert (
        Person(file, SMALL.assign(score=9 * SMALL["score"].astype("f4"))).w.curve.n_labelled == 60
    )
    retrained = SMALL.assign(score=SMALL["score"] + np.random.default_rng(0).normal(0, 0.03, 1500))
    person = Person(file, retrained)
    assert (person.w.labels.count(), "scores have changed" in person.progress) == (60, True)
    assert person.w.curve.n_labelled < 5
    counted = person.label(40).w.curve.n_labelled
    assert 45 < counted < person.w.labels.count() == 100
    assert Person(file, retrained).w.curve.n_labelled >= counted


@pytest.mark.parametrize(
    "written", [lambda s: s.round(1), lambda s: s.rank(), lambda s: (4 * s).round()]
)
def test_another_model_with_the_same_set_of_values_is_another_model(file, written):
    Person(file, SMALL.assign(score=written(SMALL["score"]))).label(80)
    noisy = SMALL["score"] + np.random.default_rng(0).normal(0, 0.1, len(SMALL))
    same_values = np.sort(written(SMALL["score"]))[noisy.argsort().argsort()]
    person = Person(file, SMALL.assign(score=same_values))
    assert person.w.curve.n_labelled < 20
    assert person.w.labels.count() == 80


def test_rounding_and_removed_or_changed_rows_keep_the_other_answers(file):
    answered = Person(file).label(60).w.labels.dropna().index
    assert Person(file, SMALL.assign(score=SMALL["score"].round(3))).w.curve.n_labelled == 60
    fewer = SMALL.sample(1200, random_state=0)
    assert Person(file, fewer).w.curve.n_labelled == answered.isin(fewer.index).sum()
    edited = SMALL.assign(text=SMALL["text"].mask(SMALL.index == answered[0], "something else"))
    person = Person(file, edited)
    assert person.w.curve.n_labelled == 59
    assert "their rows have changed: 1 answer" in person.progress


@pytest.mark.parametrize("kept", [10_000, 9_900])
@pytest.mark.long
def test_added_rows_count_against_a_limit_until_they_have_had_their_draws(file, kept):
    Person(file, QUERIES).label(200)
    new = QUERIES.nlargest(300, "score")[::3].assign(topic="other", text="new")
    rows = pd.concat([QUERIES[:kept], new.set_axis(range(10_000, 10_100))])
    person = Person(file, rows)
    assert "Rows were added. They count against a limit" in person.progress
    for _ in range(6):
        flagged = rows["topic"][rows["score"] >= person.w.threshold]
        assert (flagged == "food").mean() >= 0.9 or not person.w.rule.search.confidence
        person.label(10)
    assert "added" not in person.progress
    assert person.w.curve.n_labelled > 250


@pytest.mark.parametrize("added", [500, 700, 900])
def test_added_rows_are_not_taken_for_a_stretch_of_scores_with_no_labels(file, added):
    Person(file, QUERIES[:1000]).label(90)
    text = repr(Person(file, QUERIES[: 1000 + added]).w)
    assert "No label speaks for" in text
    assert "has a label" not in text


def through(kind, rows):
    if kind == "csv":
        return pd.read_csv(io.StringIO(rows.to_csv(index=False)))
    return (pd if kind == "parquet" else pl).read_parquet(io.BytesIO(rows.to_parquet()))


@pytest.mark.parametrize("kind", ["csv", "parquet", "polars"])
def test_the_same_rows_are_the_same_in_any_kind_of_frame(file, kind):
    nth = np.arange(40)
    shown = {
        "narrow": (nth / 7).astype("f4"),
        "gappy": pd.array([None if n % 2 else n for n in nth], "Int64"),
        "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(nth * 12, "h"),
        "code": [f"{n:05}" for n in nth],
        "chat": [[{"role": "user", "tags": ["a", str(n)]}] for n in nth.tolist()],
    }
    rows = SMALL[:40].assign(**shown, left=nth // 5, right=nth % 5)
    about = {"show": list(shown), "id": ["left", "right"]}
    Person(file, rows, **about).label(12)
    assert Person(file, through(kind, rows), **about).w.curve.n_labelled == 12


@pytest.mark.parametrize(
    ("at_least", "ends_with"),
    [
        ({"precision": 0.9}, "holds a precision of at least 0.9. It flags"),
        ({"recall": 0.7}, "holds a recall of at least 0.7. It flags"),
        ({"precision": 0.97, "recall": 0.97}, "no threshold meets the limits together"),
    ],
)
@pytest.mark.long
def test_every_sentence_is_true_from_the_first_answer_to_the_last(at_least, ends_with):
    person = Person(None, QUERIES, at_least=at_least)
    truth = rw.Curve("topic", "score", data=QUERIES, pos_label="food")
    assert ("slips" in person.progress) == (max(at_least.values()) > 0.9)
    for _ in range(60):
        said = person.label(5).progress
        if found := re.search(r"([\d.]+) holds (.*) flags ([\d,]+) case", said):
            point = truth.at(float(found[1]))
            assert point.flagged == int(found[3].replace(",", ""))
            for metric, bound in re.findall(r"a (\w+) of at least (0\.\d+)", found[2]):
                assert getattr(point, metric) >= float(bound), said
        assert "no threshold meets" not in said or len(at_least) > 1
        if found := re.search(r"at least (\d+) positives, and has (\d+)", said):
            assert int(found[2]) == (person.w.labels == "food").sum()
    assert ends_with in said
    assert "slips" not in said


def test_it_starts_from_known_labels_in_any_frame():
    known = [topic if row % 10 == 0 else None for row, topic in enumerate(SMALL["topic"])]
    person = Person(
        None, pl.from_pandas(SMALL).with_columns(known=pl.Series(known)), labels="known"
    )
    assert person.label(5).w.curve.n_labelled == 155


def field_of(value):
    data = {"score": [1, 2], "topic": ["food", "other"], "x": [value] * 2}
    person = Person(None, data, show="x")
    (field,) = person.desk["cards"][0]["fields"]
    assert person.give(person.desk["queue"][0], "skip") is None
    return field


def encoded(image, kind="PNG", **options):
    image.save(file := io.BytesIO(), kind, **options)
    return file.getvalue()


RAMP = np.tile(np.linspace(0, 1, 40), (20, 1))
GREYS = Image.fromarray((255 * RAMP).astype("u1"))
SIDEWAYS = Image.Exif()
SIDEWAYS[274] = 6


@pytest.mark.parametrize(
    "picture",
    [
        GREYS,
        RAMP / 1000,
        np.stack([RAMP] * 3).astype("f4"),
        Image.fromarray((4000 * RAMP).astype("u2")),
        encoded(GREYS),
        {"bytes": encoded(GREYS), "path": None},
        encoded(GREYS.rotate(90, expand=True), "JPEG", exif=SIDEWAYS, quality=100),
    ],
    ids=range(7),
)
def test_a_picture_looks_the_same_however_it_comes(picture):
    content = base64.b64decode(field_of(picture)["picture"].split(",")[1])
    assert np.asarray(Image.open(io.BytesIO(content)).convert("L")) == pytest.approx(
        255 * RAMP, abs=4
    )


def test_a_photo_is_not_left_in_memory_and_a_broken_one_names_its_row():
    photo = Image.open(io.BytesIO(encoded(GREYS)))
    assert field_of(photo)["picture"]
    assert photo.tile
    assert re.search(r"picture in row \d is broken", field_of(encoded(GREYS)[:50])["text"])


def test_only_a_path_to_an_image_is_opened(tmp_path):
    photo, notes = tmp_path / "photo.png", tmp_path / "notes.txt"
    photo.write_bytes(encoded(GREYS))
    notes.write_text("private")
    assert field_of(photo)["picture"] == field_of(encoded(GREYS))["picture"]
    for value in (str(photo), notes):
        assert (field_of(value)["picture"], field_of(value)["text"]) == (None, str(value))
    assert "broken or gone" in field_of(tmp_path / "gone.png")["text"]


def test_values_are_shown_in_full_and_sounds_play():
    values = [10000.25, np.float32(0.1), np.nan, pd.NA, np.arange(2000)]
    texts = ["10000.25", "0.1", "", "", str(list(range(2000)))]
    assert [field_of(value)["text"] for value in values] == texts
    assert field_of(Audio(RAMP[0], rate=8000))["sound"].startswith("data:audio/wav")
    assert field_of("<audio src='x'>")["sound"] is None


def test_the_sample_of_format_2_opens(file):
    shutil.copy(Path(__file__).parents[1] / "data/labels_format_2.jsonl", file)
    person = Person(file, QUERIES[:310])
    labels = person.w.labels.dropna()
    assert (len(labels), person.w.curve.n_labelled, len(person.w._answers.skipped)) == (10, 10, 1)
    assert labels.tolist() == QUERIES["topic"][labels.index].tolist()


def test_the_sample_of_format_1_opens(file):
    shutil.copy(Path(__file__).parents[1] / "data/labels_format_1.jsonl", file)
    person = Person(file, QUERIES)
    labels = person.w.labels.dropna()
    assert (len(labels), person.w.curve.n_labelled, len(person.w._answers.skipped)) == (10, 10, 1)
    assert labels.tolist() == QUERIES["topic"][labels.index].tolist()
    person.label(3)
    assert Person(file, QUERIES).w.curve.n_labelled == 13
