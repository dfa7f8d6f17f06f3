"""Whatever is changed, in any order, each claim in the text, the rule and the report stays true."""

import re
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from scipy import stats

import roc_widget as rw
from roc_widget.render.printing import Scene
from roc_widget.report.content import sections

KINDS = ("single", "groups", "periods", "folds", "labels", "models", "classes")
SIZES = st.sampled_from([90, 600])
THRESHOLDS = st.sampled_from([0.05, 0.15, 0.2, 0.3, 0.5, 0.8])
LIMITS = st.sampled_from(
    [
        (),
        (("recall", 1, 0.7),),
        (("recall", 1, 0.9),),
        (("precision", 1, 0.6),),
        (("recall", 1, 0.6), ("fpr", -1, 0.5)),
        (("flagged_share", -1, 0.4),),
        (("flagged", -1, 40),),
        (("cost", -1, 300),),
        (("recall", 1, 0.7), ("reviewed_share", -1, 0.5)),
    ]
)
CONFIDENCE = st.sampled_from([None, 0.9, 0.9])
REPORTS = WeakKeyDictionary()
DAYS = np.datetime64("2025-01-06") + np.arange(3) * 7


def made(kind, size, seed, **options):
    """A widget, and the labels and scores of each of its curves."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=size)
    logits = rng.normal(size=(size, 3)) + rng.uniform(0.5, 2.5) * np.eye(3)[truth]
    matrix = (np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)).round(3)
    y, scores = truth == 0, matrix[:, 0]
    # The first part is small, so that some searches find nothing for it.
    part = np.where(np.arange(size) < 15, 0, 1 + np.arange(size) % 2)
    each = {k: (truth == k, matrix[:, k]) for k in range(3)}
    options["panels"] = []
    if kind == "single":
        return rw.ROCWidget(y, scores, **options), {None: (y, scores)}
    if kind == "labels":
        return rw.CompareWidget.by_label(np.eye(3, dtype=int)[truth], matrix, **options), each
    if kind == "classes":
        return rw.MulticlassWidget(truth, matrix, selected=0, **options), each
    if kind == "models":
        both = {"a": scores, "b": 1 - matrix[:, 1]}
        return rw.CompareWidget.by_model(y, both, **options), {k: (y, s) for k, s in both.items()}
    names = {"groups": np.array(["All", "b", "c"]), "periods": DAYS, "folds": np.arange(3)}[kind]
    widget = getattr(rw.CompareWidget, f"by_{kind[:-1]}")(y, scores, names[part], **options)
    rows = {key: (y[part == n], scores[part == n]) for n, key in enumerate(widget.curves)}
    return widget, rows | {None: (y, scores)}


class Claims(RuleBasedStateMachine):
    @initialize(kind=st.sampled_from(KINDS), size=SIZES, limits=LIMITS, confidence=CONFIDENCE)
    def start(self, kind, size, limits, confidence):
        warnings.simplefilter("ignore", rw.Hint)
        self.kind, (self.widget, self.rows) = kind, made(kind, size, 0)
        self.sample = size, 0
        #: The goal, the limits and the confidence that each curve was last asked for.
        self.asked = {}
        self.find("specificity", limits, confidence)

    def teardown(self):
        if hasattr(self, "widget"):
            self.widget.close()

    def assign(self, name, value):
        if self.widget.has_trait(name):
            with suppress(ValueError):
                setattr(self.widget, name, value)

    @rule(size=SIZES, seed=st.integers(0, 3))
    def new_data(self, size, seed):
        (other, self.rows), self.sample = made(self.kind, size, seed), (size, seed)
        name = {"single": "curve", "classes": "multiclass"}.get(self.kind, "curves")
        setattr(self.widget, name, getattr(other, name))
        other.close()

    @rule(name=st.sampled_from(["threshold", "threshold", "review_from"]), value=THRESHOLDS)
    def move(self, name, value):
        self.assign(name, value)

    @rule(
        change=st.sampled_from(
            [
                ("review_from", None),
                *(("prevalence", share) for share in (None, 0.1)),
                *(("costs", rw.Costs(fp=1, fn=fn)) for fn in (1, 9)),
                ("costs", None),
                *(("match", match) for match in ("threshold", "separate", "recall")),
            ]
        )
    )
    def change(self, change):
        self.assign(*change)

    @rule(place=st.integers(0, 3))
    def select(self, place):
        is_about_all = self.kind not in ("models", "classes")
        before = (self.widget.rule, self.report()) if is_about_all else None
        self.assign("selected", list(self.rows)[place % len(self.rows)])
        assert not is_about_all or (self.widget.rule, self.report()) == before

    @precondition(lambda self: self.kind not in ("models", "classes"))
    @rule()
    def save_and_reopen(self):
        saved = self.widget.rule
        with tempfile.TemporaryDirectory() as folder:
            loaded = rw.Rule.load(saved.save(Path(folder, "rule.json")))
        self.widget.close()
        self.widget = made(self.kind, *self.sample, rule=loaded)[0]
        again = self.widget.rule
        assert (again.threshold, again.thresholds, again.review_from, again.not_met) == (
            saved.threshold,
            saved.thresholds,
            saved.review_from,
            saved.not_met,
        )
        assert "The data has changed" not in repr(self.widget)

    def search(self, method, keys, metric, limits, confidence):
        at_least, at_most = ({m: b for m, s, b in limits if s == sign} for sign in (1, -1))
        with suppress(ValueError):
            method(metric, at_least=at_least, at_most=at_most, confidence=confidence)
            self.asked |= dict.fromkeys(keys, (metric, limits, confidence))

    @rule(metric=st.sampled_from(["specificity", "recall"]), limits=LIMITS, confidence=CONFIDENCE)
    def find(self, metric, limits, confidence):
        self.search(self.widget.find, [self.widget.selected], metric, limits, confidence)

    @precondition(lambda self: self.kind in ("groups", "labels", "models"))
    @rule(limits=LIMITS, confidence=CONFIDENCE)
    def find_each(self, limits, confidence):
        self.search(self.widget.find_each, self.widget.curves, "specificity", limits, confidence)

    @rule()
    def remove_limits(self):
        self.widget.remove_limits()
        self.asked = {key: asked for key, asked in self.asked.items() if not asked[1]}

    def report(self):
        """Its sections as text, without the figure, which is slow to draw."""
        model = self.widget._now
        if model not in REPORTS:
            scene = Scene(model, self.widget._savable(model), is_of_rule=True)
            REPORTS[model] = repr(rw.Report("", sections(scene, 1000, ""), b""))
        return REPORTS[model]

    def values(self, key, threshold, review_from):
        """Each metric by brute force, and for some their hits and cases."""
        (y, scores), widget = self.rows[key], self.widget
        if threshold is None:
            own = widget.thresholds
            y, scores = map(np.concatenate, zip(*(self.rows[name] for name in own), strict=True))
            threshold = np.concatenate([np.full(len(self.rows[n][0]), t) for n, t in own.items()])
        weights = np.ones(len(y))
        if share := widget.prevalence:
            own = self.rows.get(None, self.rows[key])[0].mean()
            weights = np.where(y, share / own, (1 - share) / (1 - own))
        flagged, seen = (
            scores >= threshold,
            scores >= (threshold if review_from is None else review_from),
        )
        costs = widget.costs or rw.Costs(fp=1, fn=1)
        cost = weights @ (costs.fp * (flagged & ~y) + costs.fn * (~seen & y))
        parts = {
            "recall": (seen & y, y),
            "fpr": (flagged & ~y, ~y),
            "specificity": (~flagged & ~y, ~y),
            "precision": (flagged & y, flagged),
            "flagged_share": (flagged, y | ~y),
            "reviewed_share": (seen & ~flagged, y | ~y),
        }
        with np.errstate(invalid="ignore"):
            values = {name: weights @ a / (weights @ b) for name, (a, b) in parts.items()}
        values["total"] = weights.sum()
        values |= {"flagged": weights @ flagged, "cost": cost if widget.costs else np.nan}
        return values, {name: (a.sum(), b.sum()) for name, (a, b) in parts.items()}

    def check_part(self, key, part):
        _, limits, confidence = self.asked.get(key, (None, (), None))
        kept = part.search.limits if part.search else ()
        assert [(one.metric, one.sign, one.bound) for one in kept] == list(limits)
        values, counts = self.values(key, part.threshold, part.review_from)
        if part.search and part.search.per:
            values |= {
                n: values[n] * part.search.per / values["total"] for n in ("flagged", "cost")
            }
        missed = [m for m, sign, bound in limits if not (values[m] - bound) * sign >= -1e-9]
        assert [limit.metric for limit in part.not_met] == missed
        is_promised = bool(part.search and part.search.confidence)
        assert not is_promised or (confidence and not missed)
        if part.threshold is None:
            assert not is_promised
        elif confidence and not self.widget.prevalence:
            shown = []
            for metric, sign, bound in limits:
                hits, cases = counts[metric]
                chance = (
                    stats.binom.sf(hits - 1, cases, bound)
                    if sign > 0
                    else stats.binom.cdf(hits, cases, bound)
                )
                shown.append(chance <= (1 - confidence) / len(limits))
            # Precision and the reviews must pass further tests, at other thresholds.
            is_one_test = not {"precision", "reviewed_share"} & {limit[0] for limit in limits}
            assert is_promised == all(shown) if is_one_test else is_promised <= all(shown)

    @invariant()
    def the_rule_and_the_text_are_true(self):
        shipped, text = self.widget.rule, repr(self.widget)
        parts = self.parts_of(shipped)
        for key, part in parts.items():
            self.check_part(key, part)
        assert self.kind in ("models", "classes") or parts.keys() >= {
            key for key, (_, limits, _) in self.asked.items() if limits
        }
        with tempfile.TemporaryDirectory() as folder:
            assert rw.Rule.load(shipped.save(Path(folder, "rule.json"))) == shipped
        is_missed = any(part.not_met for part in parts.values())
        assert bool(re.search("not met|not checked", repr(shipped))) == is_missed
        if self.kind != "models":
            is_promised = any(part.search and part.search.confidence for part in parts.values())
            for words in (text, self.report().split("## Results")[0]):
                assert bool(re.search(r"is not met|cannot be checked(?! in)", words)) == is_missed
                assert ("% confidence" in words) == is_promised

    def parts_of(self, shipped):
        own = None if None in self.rows else self.widget.selected
        return dict(shipped.parts) | ({} if self.kind == "labels" else {own: shipped})

    @invariant()
    def the_report_forecasts_the_whole_rule(self):
        parts, report = self.parts_of(self.widget.rule), self.report()
        whole = {None: parts[None]} if None in parts else parts
        each = [self.values(key, one.threshold, one.review_from)[0] for key, one in whole.items()]
        said = re.search(r"^\| Flagged \| ([\d,.]+) \|", report.split("new cases\n")[-1], re.M)
        wanted = 1000 * sum(one["flagged_share"] for one in each)
        assert float(said[1].replace(",", "")) == pytest.approx(wanted, abs=0.51)
        assert f"Of {self.sample[0]} cases" in report
        is_searched = any(part.searched for part in parts.values())
        assert ("nominal 98%" in report) == is_searched

    @invariant()
    def a_search_is_quoted_only_while_it_is_the_best(self):
        """A claim that names no earlier data and no other prevalence must hold here and now."""
        claim = (
            r"The threshold(?: of ([^.]+?))? was chosen for the highest (\w+)((?: with [^,]+?)?)"
            r"(?:, on (?:(all rows)|(\S+) alone))?\.(?:\s|$)"
        )
        keys = dict(zip(self.widget._now.data.names, self.widget._now.data.keys, strict=True))
        decision = self.report().split("## Results")[0]
        for names, metric, terms, on_all, alone in re.findall(claim, decision):
            own = [None if None in self.rows else self.widget.selected]
            if names:
                own = self.widget.curves if "each" in names else map(keys.get, names.split(", "))
            for key in [keys[alone]] if alone else own:
                threshold = getattr(self.widget, "thresholds", {}).get(key, self.widget.threshold)
                self.check_best(None if on_all else key, threshold, metric, terms)

    def check_best(self, key, threshold, metric, terms):
        names = {"false positive rate": "fpr", "share flagged": "flagged_share"}
        found = re.findall(r"(?:with a promise of|with|and) ([a-z ]+?) at (\w+) ([\d.]*\d)", terms)
        limits = [(names.get(n, n), 1 if side == "least" else -1, float(b)) for n, side, b in found]

        def merit(threshold):
            values = self.values(key, threshold, None)[0]
            fits = all((values[m] - bound) * sign >= -1e-9 for m, sign, bound in limits)
            return values[metric] if fits else -1

        if 0 < self.rows[key][0].mean() < 1:
            best = max(map(merit, [*np.unique(self.rows[key][1]), 2]))
            assert merit(threshold) >= 0
            assert "promise" in terms or merit(threshold) == pytest.approx(best)


TestClaims = pytest.mark.long(Claims.TestCase)
TestClaims.settings = settings(max_examples=70, stateful_step_count=14)
