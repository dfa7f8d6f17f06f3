"""From a model to the view that is drawn and described."""

from weakref import WeakKeyDictionary

from ..panels.kinds import OVERVIEW_LABELS
from ..panels.view import View
from ..stats.metrics import metric_name
from .model import Model

_VIEWS: "WeakKeyDictionary[Model, View]" = WeakKeyDictionary()


def view_of(model: Model) -> View:
    if (view := _VIEWS.get(model)) is None:
        view = _VIEWS[model] = _view(model)
    return view


def _view(model: Model) -> View:
    settings, shown, data = model.settings, model.shown, model.data
    names = [metric_name(name, aliases=model.aliases) for name in model.metrics]
    if model.decision.review_from is not None:
        names.append("reviewed")
    if settings.costs:
        names.append("cost")
    return View(
        title=settings.title,
        kind=data.kind,
        tracks=[model.tracks[index] for index in shown],
        scenarios=[model.scenario(index) for index in shown],
        thresholds=[model.current[index] for index in shown],
        selected=shown.index(model.selected),
        pinned=settings.pinned,
        pinned_from=settings.pinned_from,
        review_from=model.decision.review_from,
        is_shared=model.decision.match == "threshold",
        metrics=tuple(dict.fromkeys(names)),
        overlays=settings.overlays,
        shaded=model.shaded,
        labels=model.own_labels | (OVERVIEW_LABELS if model.is_overview else {}),
        tests=data.tests,
        overview=model.is_overview,
        overall_auc=data.overall_auc,
        places=data.own_places,
        trend=settings.trend,
    )
