"""What a figure is drawn from. A PDF or an SVG keeps every vertex, so it counts as saved data."""

from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from ...model.limits import Judged, judged_limits
from ...model.model import Model
from ...model.showing import view_of
from ...panels.formats import told_apart
from ...panels.spec import Mark, Panel
from ...panels.view import View
from ...pooling.saved import Savable, class_matrix


@dataclass(frozen=True)
class Scene:
    model: Model
    saved: Savable
    #: Whether it is about what is decided, and not about what is selected.
    is_of_rule: bool = False

    @cached_property
    def view(self) -> View:
        """For all that is written."""
        return self._turned(self.saved.figures)

    def _turned(self, view: View) -> View:
        return view.of_rule() if self.is_of_rule else view

    @property
    def panels(self) -> list[Panel]:
        """A rule with several thresholds has a point on each curve, and no curve of its own."""
        keys = self.model.settings.panels
        panels = [self.model.catalog(keys)[key] for key in keys]
        if not (self.is_of_rule and self.view.has_several_thresholds):
            return panels
        return [
            replace(panel, marks=tuple(filter(_is_of_parts, panel.marks)), figure=None)
            for panel in panels
            if any(mark.source == "points" for mark in panel.marks)
        ]

    def drawn(self, panel: Panel) -> View:
        """Unweighted counts against each other show only the labels' order, so stay exact."""
        is_private = {panel.x.metric, panel.y.metric} & {"threshold", "cost", "net_benefit"}
        is_weighted = any(track.table.squares for track in self.view.tracks)
        return self._turned(self.saved.pooled if is_private or is_weighted else view_of(self.model))

    @cached_property
    def classes(self) -> pd.DataFrame | None:
        return class_matrix(self.model, self.saved)

    @cached_property
    def limits(self) -> list[Judged]:
        return judged_limits(self.model)

    def names(self, most: int) -> list[str]:
        """The curves' names, shortened as on screen."""
        return told_apart([self.view.tracks[index].name for index in self.view.members], most)


def _is_of_parts(mark: Mark) -> bool:
    return mark.curve is not None or mark.source in ("points", "diagonal")
