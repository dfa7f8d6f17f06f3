"""What a user can do with any of the widgets."""

import os
from pathlib import Path
from typing import Any

from ..choosing import decisions
from ..choosing.bootstrap import Bootstrap
from ..choosing.point import OperatingPoint
from ..choosing.search import Goal
from ..curves.curve import Bounds, Curve
from ..inputs.checks import suggests_keywords
from ..inputs.estimators import fixed_threshold_classifier, method_behind_scores
from ..panels.catalog import PanelKey, panel_key
from ..render.page import save_page
from ..render.text import plain_signs, summary
from ..render.wording import reason
from .synced import SyncedWidget

#: What a saved page holds, beside the widget's options.
_PAGE_STATE = (
    *("_curves", "_panels", "_exact", "_labels", "_reason"),
    *("_several", "_parked", "_classes", "_classroom"),
)


class Explorer(SyncedWidget):
    """The base of all widgets. With several curves, these members speak for the selected one."""

    _page_files = ("page.js", "explorer.css")

    @property
    def curve(self) -> Curve:
        """The :class:`Curve` on show."""
        return self._tracks[self._selected].curve

    @property
    def point(self) -> OperatingPoint:
        """The outcome at ``threshold``, under the widget's costs and prevalence."""
        return self._scenario(self._selected).point(self.threshold)

    @property
    def figures(self) -> dict[PanelKey, Any]:
        """The bqplot figure of each open panel, to add marks to or restyle."""
        return {key: self._charts[key].figure for key in self.panels if key in self._charts}

    @property
    def _settings(self) -> dict[str, Any]:
        return {"costs": self.costs, "prevalence": self._rescaled_to}

    @suggests_keywords
    def find(
        self, metric: str = "youden", *, at_least: Bounds = None, at_most: Bounds = None
    ) -> OperatingPoint:
        """Move to :meth:`Curve.best` under the widget's costs and prevalence.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9])
        >>> w.find("specificity", at_least={"recall": 1}).threshold == w.threshold == 0.3
        True
        """
        limits = {"at_least": at_least, "at_most": at_most}
        self.threshold = self._search(self._selected, metric, **limits, **self._settings)
        self._reason = reason(Goal.read(metric, at_least, at_most), self._view)
        return self.point

    def bootstrap_best(self, metric: str = "youden", **options: Any) -> Bootstrap:
        """Run :meth:`Curve.bootstrap_best` with the widget's settings, and shade its range."""
        result = self.curve.bootstrap_best(metric, **self._settings | options)
        self.shaded = result.interval
        return result

    def rows(self, cell: str) -> Any:
        """Return your rows in the cell "tp", "fp", "fn" or "tn", worst first.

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
        curve = self.curve
        return decisions.rows_in_cell(
            curve.record.cases, cell, self.threshold, curve.direction, None
        )

    def predict(self, new_scores: Any) -> Any:
        """Apply the threshold to new scores, and answer in your own labels.

        Give it the same kind of scores that made the widget. After ``from_estimator``, that is
        the output of the model's ``predict_proba`` or ``decision_function`` as it comes.

        Examples
        --------
        >>> import roc_widget as rw
        >>> w = rw.ROCWidget(["ok", "fraud"], [0.2, 0.9], pos_label="fraud")
        >>> w.predict([0.7, 0.1]).tolist()
        ['fraud', 'ok']
        """
        curve = self.curve
        return decisions.predict(
            new_scores, self.threshold, curve.direction, curve.record.classes, curve.record.scoring
        )

    @suggests_keywords
    def to_estimator(
        self, model: Any, *, response_method: str = "auto", pos_label: Any = None
    ) -> Any:
        """Wrap a fitted model in scikit-learn's ``FixedThresholdClassifier`` at this threshold.

        Parameters
        ----------
        model : fitted classifier
            The one that gave the scores. It is frozen, so refitting the result leaves it alone.
        response_method : {"auto", "predict_proba", "decision_function"}
            Where the scores came from; "auto" works only after ``from_estimator``.
        pos_label : optional
            The model's name for the positive class, if it differs from the widget's.

        Examples
        --------
        >>> import roc_widget as rw
        >>> from sklearn.linear_model import LogisticRegression
        >>> X, y = [[0], [1], [2], [3]], [0, 0, 1, 1]
        >>> model = LogisticRegression().fit(X, y)
        >>> w = rw.ROCWidget.from_estimator(model, X, y, threshold=0.3)
        >>> w.to_estimator(model).predict(X).tolist()
        [0, 1, 1, 1]
        """
        curve = self.curve
        if self._view.overview:
            raise ValueError(
                "This threshold sets unsure cases aside, which a scikit-learn classifier cannot "
                "do. Use predict, or select a class and ship that class's threshold."
            )
        if curve.direction == "lower":
            raise ValueError(
                'FixedThresholdClassifier cannot express direction="lower". Use predict, or '
                "make the widget from the scores of the positive class."
            )
        method = method_behind_scores(curve.record.scoring.method, response_method)
        if method == "predict_proba" and not curve.record.table.within_unit_range:
            raise ValueError(
                "These scores do not lie between 0 and 1, so a threshold on them does not fit "
                "predict_proba. Make the widget from the model's own output."
            )
        return fixed_threshold_classifier(
            model,
            self.threshold,
            curve.record.classes,
            curve.record.scoring.columns,
            method,
            pos_label,
        )

    @suggests_keywords
    def plot(self, panel: PanelKey | None = None, *, ax: Any = None) -> Any:
        """Return the current view as a matplotlib figure, ready for ``savefig``.

        Parameters
        ----------
        panel : str or (str, str), optional
            Draw only this panel, or "matrix". It need not be open in the widget.
        ax : matplotlib.axes.Axes, optional
            Draw that one panel, by default the ROC curve, into your own axes.

        Examples
        --------
        >>> import roc_widget as rw
        >>> figure = rw.ROCWidget([0, 0, 1, 0, 1], [0.1, 0.2, 0.4, 0.6, 0.9]).plot("roc")
        >>> figure.axes[0].get_xlabel()
        'False positive rate'
        """
        from ..render.printing import plot_panel, plot_view

        if panel is None and ax is None:
            described = self._catalog(self.panels)
            return plot_view(
                self._view, [described[key] for key in self.panels], self._class_matrix
            )
        key = panel_key(panel or "roc", [*self._catalog(), "matrix"])
        return plot_panel(self._view, self._catalog([key]).get(key, self._class_matrix), ax)

    @property
    def _class_matrix(self) -> Any:
        """A matrix of several classes to print in place of the two-by-two one."""
        return None

    def save_html(self, path: str | os.PathLike[str]) -> Path:
        """Write the widget as one live page that needs no kernel and no network.

        The page holds the table of scores and counts, and none of your rows. A unique score is
        one case, though, so its label, weight and per-row cost can be read off that table.

        Examples
        --------
        >>> import roc_widget as rw
        >>> import tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     rw.ROCWidget([0, 1], [0.2, 0.7]).save_html(f"{folder}/threshold.html").name
        'threshold.html'
        """
        bundle, style = self._page_files
        title = self.title or "Threshold explorer"
        return save_page(
            path,
            title=title,
            summary=repr(self),
            state=self._page_state(),
            bundle=bundle,
            style=style,
        )

    def _page_state(self) -> dict[str, Any]:
        wanted = [key for key in (*self._options, *_PAGE_STATE) if key in self.keys]
        return self.get_state([key for key in wanted if key != "layout"])

    def _text(self) -> str:
        return summary(self._view)

    def __repr__(self) -> str:
        return plain_signs(self._text())

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Some versions of anywidget cut the text to one line."""
        bundle: Any = ({}, {}) if self.comm is None else super()._repr_mimebundle_(**kwargs)
        bundle[0]["text/plain"] = self._text()
        return bundle
