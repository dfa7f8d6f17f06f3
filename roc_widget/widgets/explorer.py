"""What a user can do with any of the widgets."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar
from weakref import WeakKeyDictionary

from ..browser.protocol import ClassroomExtras, State
from ..choosing import decisions
from ..choosing.bootstrap import Bootstrap, bootstrap
from ..choosing.costs import Costs
from ..choosing.goal import Goal
from ..choosing.point import OperatingPoint
from ..choosing.triage import Triage
from ..curves.curve import Bounds, Curve
from ..inputs.checks import as_count, give_hint, methods_suggest_keywords, nearest
from ..inputs.labels import plain
from ..model import changes, searches
from ..model.data import Data
from ..model.limits import without_limits
from ..model.model import Model
from ..model.shipping import estimator_of, rule_of, with_rule
from ..model.showing import view_of
from ..panels.catalog import PanelKey, panel_key
from ..pooling.saved import class_matrix, has_private_totals
from ..render.page import frontend, save_page, style_sheet
from ..render.text import plain_signs, summary
from ..report.report import Report
from ..rules.rule import Rule
from .connected import Connected
from .options import DATA_NAMES, ScaleName
from .part import PARTS, Part
from .traits import Fixed, OfModel, Synced, refused, refusing

T = TypeVar("T")
COMPARING = ("match", "trend")
#: A page of several curves needs their tables too.
SEVERAL_FILES = ("widget.js", "several-page.js", "explorer.css")


def _with_curve(model: Model, curve: Any) -> Model:
    if not isinstance(curve, Curve):
        raise TypeError(
            f"curve must be a Curve, as in rw.Curve(y_true, y_score), not {type(curve).__name__}."
        )
    data = model.data
    if data.is_all(model.selected):
        raise ValueError("All follows from the other curves. Select one, or assign to curves.")
    if data.fixed:
        raise ValueError(f"This widget's curve cannot be replaced: {data.fixed}.")
    records = data.own_records | {data.keys[model.selected]: curve._record}
    return changes.with_data(model, data.with_records(records))


def page_state(widget: Connected) -> dict[str, Any]:
    keys = [*State.__annotations__, *ClassroomExtras.__annotations__]
    # Only a comparison has these two as traits.
    settings = {key: widget._for_browser(key) for key in COMPARING}
    return settings | widget.get_state([key for key in keys if key in widget.keys])


#: Recording a rule works out every interval, which ``predict`` should not wait for each time.
_RULES: "WeakKeyDictionary[Model, Rule]" = WeakKeyDictionary()


@methods_suggest_keywords
class Explorer(Connected):
    """The base of all widgets. With several curves, these members speak for the selected one."""

    _css = style_sheet("explorer.css")
    #: The frontend in a notebook and on a page, and the page's style sheet.
    _files = ("widget.js", "page.js", "page.css")

    threshold: Synced[float, float | str] = Synced(lambda model: model.threshold)
    title: Synced[str, str] = Synced()
    panels: Synced[tuple[PanelKey, ...], Sequence[PanelKey]] = Synced()
    metrics: Synced[tuple[str, ...], Sequence[str] | None] = Synced(lambda model: model.metrics)
    scale: Synced[ScaleName, ScaleName] = Synced()
    costs: Synced[Costs | None, Costs | None] = Synced()
    prevalence: Synced[float | None, float | None] = Synced()
    pinned: Synced[float | None, float | str | None] = Synced()
    review_from: Synced[float | None, float | str | None] = Synced(
        lambda model: model.decision.review_from
    )
    overlays: Synced[tuple[str, ...], Sequence[str]] = Synced()
    shaded: Synced[tuple[float, float] | None, tuple[float, float] | None] = Synced(
        lambda model: model.shaded
    )
    hide_numbers: Synced[bool, bool] = Synced()
    large_type: Synced[bool, bool] = Synced()
    min_cases: OfModel[int, int] = OfModel()
    selected: Synced[Any, Any] = Synced(lambda model: model.data.keys[model.selected])
    curve: OfModel[Curve, Curve] = OfModel(
        lambda model: Curve._from_record(model.track.record),
        _with_curve,
        "The Curve on show. Assigning another replaces the data and keeps the settings.",
    )
    point: OfModel[OperatingPoint, NoReturn] = OfModel(
        lambda model: model.point,
        refused("point follows from the threshold. Assign to threshold instead."),
        "The outcome at the threshold, under the widget's costs and prevalence.",
    )

    triage: OfModel[Triage | None, NoReturn] = OfModel(
        lambda model: model.triage,
        refused("triage follows from the thresholds. Assign to review_from and threshold instead."),
        "The outcome of both thresholds, or None without a review zone.",
    )

    def __init__(self, data: Data, options: Mapping[str, Any], **traits: Any) -> None:
        view = dict(options)
        if (layout := view.pop("layout", None)) is not None:
            traits["layout"] = layout
        if (rule := view.pop("rule", None)) is not None:
            data = replace(data, reopened=(rule, view.get("prevalence")))
        with refusing():
            model = changes.opened(data, view)
        if rule is not None:
            model = changes.assigned(with_rule(model, rule), "match", model.decision.match)
        self._parts: dict[PanelKey, Part] = {}
        super().__init__(model, view, frontend(self._files[0]), **traits)

    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: Any) -> None:
            """A misspelt option, or new data, would otherwise be stored and do nothing."""
            if name == "model":
                raise TypeError(
                    "To show another classifier, assign w.curve = rw.Curve.from_estimator(...)."
                )
            if not name.startswith("_") and not hasattr(type(self), name):
                if name in COMPARING:
                    raise AttributeError(f"{name} is an option of CompareWidget alone.")
                if name in DATA_NAMES:
                    raise AttributeError(
                        f"{name} is fixed once a curve is made. To show other data, assign a new "
                        "curve, as in w.curve = rw.Curve(y_true, y_score)."
                    )
                if near := nearest(name, self.trait_names()):
                    raise AttributeError(f"There is no option {name!r}. Did you mean {near[0]!r}?")
            super().__setattr__(name, value)

    @property
    def figures(self) -> dict[PanelKey, Any]:
        """The bqplot figure of each panel on show, to add marks to or restyle."""
        shown = (key for key in self._now.drawn_panels if key in self._charts)
        return Fixed({key: self._charts[key].figure for key in shown})

    @property
    def rule(self) -> Rule:
        """What is decided, as a :class:`Rule` to save, apply and check on later data."""
        model = self._now
        if (rule := _RULES.get(model)) is None:
            figures = self._savable(model).figures if has_private_totals(model) else None
            rule = _RULES[model] = rule_of(model, figures)
        return rule

    def part(self, name: PanelKey) -> Part:
        """Return one piece of the widget, to lay out with ipywidgets' boxes.

        All parts share the widget's state, and work whether or not the whole widget is shown.

        Parameters
        ----------
        name : str or (str, str)
            Any panel; "slider"; "matrix"; "metrics" for the tiles, or "metrics_chart" for the
            panel; "controls" for Find, Panels and the costs; "table" for several curves; or
            "timeline" for periods.

        Examples
        --------
        >>> import ipywidgets, roc_widget as rw
        >>> w = rw.ROCWidget([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9])
        >>> row = ipywidgets.HBox([w.part("roc"), w.part("matrix")])
        >>> layout = ipywidgets.VBox([w.part("slider"), row])
        """
        if self.comm is None:
            raise ValueError("This widget is closed, so it has no parts. Make a new one.")
        model = self._now
        key = panel_key(name, [*model.catalog(), *PARTS, "metrics_chart"])
        if key == "table" and len(model.tracks) == 1:
            raise ValueError('A single curve has no table. For its figures, use part("metrics").')
        if key == "timeline" and model.data.places is None:
            raise ValueError("Only a widget made by_period has a timeline.")
        if key not in self._parts or self._parts[key].comm is None:
            shown = str(key)
            if key not in PARTS:
                panel = "metrics" if key == "metrics_chart" else key
                self._apply(lambda now: now.with_settings(parts=(*now.settings.parts, panel)))
                shown = f"panel {model.catalog([panel])[panel].name}"
            self._parts[key] = Part(self, shown)
        return self._parts[key]

    def close(self) -> None:
        """Remove the widget's views, and free its figures and its parts.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rw.ROCWidget([0, 1], [0.2, 0.7]).close()
        """
        for part in getattr(self, "_parts", {}).values():
            part.close()
        super().close()

    def find(
        self,
        metric: str = "youden",
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        confidence: float | None = None,
    ) -> Any:
        """Move to :meth:`Curve.best` under the widget's costs and prevalence, and return ``point``.

        With a review zone, or a goal or limit on "reviewed", move to :meth:`Curve.best_triage`
        and return ``triage``.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9])
        >>> w.find("specificity", at_least={"recall": 1}).threshold == w.threshold == 0.3
        True
        """
        goal = Goal.read(metric, at_least, at_most, confidence, self._now.aliases)
        _, hint = self._search(
            lambda model: searches.find(model, goal),
            lambda model, result: searches.with_found(model, goal, result[0]),
        )
        if hint:
            give_hint(hint)
        return self.triage or self.point

    def _search(self, search: Callable[[Model], T], record: Callable[[Model, T], Model]) -> T:
        """A search is slow, so drags go on beside it. It runs again if its basis has changed."""
        start = self._now
        result = search(start)

        def change(now: Model) -> Model:
            nonlocal result
            if (now.basis, now.selected) != (start.basis, start.selected):
                result = search(now)
            return record(now, result)

        self._apply(change)
        return result

    def remove_limits(self, *metrics: str) -> None:
        """Stop holding the curves to the limits on these metrics, or with none named to any.

        A search's limits otherwise stay, whatever else changes, until the next search.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9])
        >>> _ = w.find("specificity", at_least={"recall": 1})
        >>> w.threshold = 0.5
        >>> w.rule
        Rule(1 when score >= 0.5, recall >= 1 (not met))
        >>> w.remove_limits("recall")
        >>> w.rule
        Rule(1 when score >= 0.5)
        """
        self._apply(lambda model: without_limits(model, metrics))

    def bootstrap_best(
        self,
        metric: str = "youden",
        *,
        at_least: Bounds = None,
        at_most: Bounds = None,
        costs: Costs | None = None,
        prevalence: float | None = None,
        n: int = 2000,
        seed: int | None = 0,
        level: float = 0.95,
    ) -> Bootstrap:
        """Run :meth:`Curve.bootstrap_best` with the widget's settings, and shade its range.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget("poor_health", "score", data=rw.datasets.rand_health())
        >>> w.bootstrap_best("youden", n=50).interval == w.shaded
        True
        """
        model = self._now
        if self.review_from is not None:
            raise ValueError("The bootstrap is for one threshold. Set review_from to None first.")
        goal = Goal.read(metric, at_least, at_most, aliases=model.aliases)
        record, own = model.track.record, model.scenario(model.selected)
        scenario = record.scenario(costs or self.costs, prevalence or own.own_prevalence)
        result = bootstrap(scenario, record.cases, goal, n, seed, level)
        if costs or prevalence or level != 0.95:
            # Under other settings than the widget's, the range is the user's own.
            self.shaded = result.interval
        else:
            stability = searches.stability_of(model, result)
            self._apply(lambda now: now.with_settings(shaded=None, stability=stability))
        return result

    def rows(self, cell: str) -> Any:
        """Return your rows in the cell "tp", "fp", "fn" or "tn", worst first.

        "review" and "flagged" give all the rows in that zone, with or without a label.

        The worst positive is the one whose score is least suspicious, and the worst negative
        the one whose score is most.

        Examples
        --------
        >>> import roc_widget as rw
        >>> rw.ROCWidget([1, 0, 1, 1], [0.4, 0.2, 0.1, 0.9]).rows("fn")
           label  score
        2      1    0.1
        0      1    0.4
        """
        cases, ends = self.curve._record.cases, (self.review_from, self.threshold)
        return cases.original_rows(decisions.cases_in_cell(cases, cell, ends, self.curve.direction))

    def predict(self, new_scores: Any, *, group: Any = None) -> Any:
        """Apply the threshold to new scores, and answer in your own labels or None for review.

        Give it the same kind of scores that made the widget. After ``from_estimator``, that is
        the output of the model's ``predict_proba`` or ``decision_function`` as it comes. In the
        view of all classes, the answer is each row's top class, or None where that is too unsure.
        With a threshold per group, pass each row's ``group``; for labels, a matrix of scores.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget(["ok", "fraud"], [0.2, 0.9], pos_label="fraud")
        >>> w.predict([0.7, 0.1]).tolist()
        ['fraud', 'ok']
        """
        classes = self._now.data.multiclass
        if classes and self._now.is_overview:
            return classes.predict(new_scores, self.threshold)
        return self.rule.predict(new_scores, group=group)

    def to_estimator(
        self, model: Any, *, response_method: str = "auto", pos_label: Any = None
    ) -> Any:
        """Wrap a fitted model in scikit-learn's ``FixedThresholdClassifier`` at this threshold.

        Parameters
        ----------
        model : fitted classifier
            The one that gave the scores. It is frozen, so refitting the result leaves it alone.
        response_method : {"auto", "predict_proba", "decision_function"}
            Where the scores came from. It is needed only if they came as a single column, and the
            model has a ``decision_function``.
        pos_label : optional
            The model's name for the positive class, if it differs from the widget's.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.linear_model import LogisticRegression
        >>> rows = rw.datasets.breast_cancer()
        >>> X, y = rows[["radius"]].to_numpy(), rows["diagnosis"] == "malignant"
        >>> w = rw.ROCWidget.from_estimator(LogisticRegression(), X, y, cv=5, threshold=0.3)
        >>> w.to_estimator(LogisticRegression().fit(X, y)).predict([[12], [14.5]]).tolist()
        [False, True]
        """
        return estimator_of(self._now, model, response_method, pos_label)

    def plot(self, panel: PanelKey | None = None, *, ax: Any = None) -> Any:
        """Return the current view as a matplotlib figure, ready for ``savefig``.

        As a page is, it is pooled so that it shows no case's own score, weight or cost.

        Parameters
        ----------
        panel : str or (str, str), optional
            Draw only this panel, "matrix" or "timeline". It need not be open in the widget.
        ax : matplotlib.axes.Axes, optional
            Draw that one panel, by default the ROC curve, into your own axes.

        Examples
        --------
        >>> import roc_widget as rw
        >>> figure = rw.ROCWidget([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9]).plot("roc")
        >>> figure.axes[0].get_xlabel()
        'False positive rate'
        """
        from ..render.printing import Scene, plot_panel, plot_timeline, plot_view

        model = self._now
        scene = Scene(model, self._savable(model))
        if panel is None and ax is None:
            return plot_view(scene)
        if panel == "timeline" and model.data.places is not None:
            return plot_timeline(scene, ax)
        key = panel_key(panel or "roc", [*model.catalog(), "matrix"])
        return plot_panel(scene, model.catalog([key]).get(key), ax)

    def report(self, *, per: int | None = None, notes: str = "") -> Report:
        """Write the decision out: how it was chosen, its figures, and a methods paragraph.

        It is about :attr:`rule`, and so about all groups or labels, whichever is selected.

        Parameters
        ----------
        per : int, optional
            Add what to expect in this many new cases.
        notes : str
            Your own words, as plain text.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget("poor_health", "score", data=rw.datasets.rand_health())
        >>> "In 30,000 new cases" in str(w.report(per=30_000))
        True
        """
        from ..render.printing import Scene, charts_as_png
        from ..report.content import sections

        if not isinstance(notes, str):
            raise TypeError(f"notes must be text, not {notes!r}.")
        size = None if per is None else as_count("per", plain(per), 1, 10**12)
        model = self._now
        if size:
            model.track.table.check_is_classifier("per=")
        scene = Scene(model, self._savable(model), is_of_rule=True)
        content = sections(scene, size, notes)
        usual = "Check of a saved rule" if model.data.reopened else "Choice of threshold"
        return Report(self.title or usual, content, charts_as_png(scene))

    def save_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the widget as one live page that needs no kernel and no network.

        The page holds counts in steps of at least ``min_cases`` cases, and no case's own score,
        weight or cost. For public data, ``min_cases=1`` keeps every threshold.

        Examples
        --------
        >>> import roc_widget as rw
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     rw.ROCWidget([0, 1], [0.2, 0.7]).save_html(f"{folder}/threshold.html").name
        'threshold.html'
        """
        title, text = self.title or "Threshold explorer", plain_signs(self._savable_summary())
        return save_page(path, title, text, page_state(self), *self._files[1:])

    def __repr__(self) -> str:
        model = self._now
        classes = model.data.multiclass if model.is_overview else None
        matrix = classes.confusion_matrix(model.threshold) if classes else None
        return plain_signs(summary(model, view_of(model), matrix))

    def _savable_summary(self) -> str:
        model = self._now
        saved = self._savable(model)
        return summary(model, saved.figures, class_matrix(model, saved))

    #: ipywidgets 7 would show the start of ``repr`` instead, which is not pooled.
    _ipython_display_ = None

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Some versions of anywidget cut the text to one line."""
        bundle: Any = ({}, {}) if self.comm is None else super()._repr_mimebundle_(**kwargs)
        bundle[0]["text/plain"] = self._savable_summary()
        return bundle
