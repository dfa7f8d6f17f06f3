"""Traits that hold nothing themselves: they read and replace the widget's one model."""

import datetime
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Generic, NoReturn, TypeVar

import traitlets

from ..browser.edits import from_browser
from ..browser.state import plain
from ..model.changes import assigned
from ..model.model import Model

G = TypeVar("G")
S = TypeVar("S")
V = TypeVar("V")


if TYPE_CHECKING:
    Trait = traitlets.TraitType
else:

    class Trait(traitlets.TraitType, Generic[G, S]):
        """Colab's traitlets is not generic yet."""


class RefusedValue(traitlets.TraitError, ValueError):
    """Both kinds of error, since only a TraitError rolls back a batch of changes."""


@contextmanager
def refusing() -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        raise RefusedValue(str(error)) from None


class OfModel(Trait[G, S]):
    """Read as ``G``, and assigned as ``S``. By default it is the setting of the same name."""

    def __init__(
        self,
        read: Callable[[Model], G] | None = None,
        write: Callable[[Model, S], Model] | None = None,
        doc: str = "",
    ) -> None:
        super().__init__(help=doc)
        self.__doc__ = doc
        self.read = read or (lambda model: getattr(model.settings, self.name or ""))
        self.write = write or (lambda model, value: assigned(model, self.name or "", value))

    def get(self, obj: Any, cls: Any = None) -> G:
        return self.read(obj._now)

    def set(self, obj: Any, value: S) -> None:
        def change(model: Model) -> Model:
            with refusing():
                return self.write(model, value)

        obj._apply(change)


def refused(reason: str) -> Callable[[Model, Any], NoReturn]:
    """For a trait that follows from others."""

    def write(model: Model, value: Any) -> NoReturn:
        raise ValueError(reason)

    return write


class Synced(OfModel[G, S]):
    """One that the browser holds too, as a key of its state."""

    def class_init(self, cls: type[traitlets.HasTraits], name: str | None) -> None:
        super().class_init(cls, name)
        self.tag(
            sync=True,
            to_json=lambda _, widget: plain(widget._for_browser(name)),
            from_json=lambda value, widget: from_browser(widget._now, name or "", value),
        )


def for_browser() -> Synced[None, Any]:
    """A key of the browser's state that has no public face."""
    return Synced(lambda model: None, lambda model, value: model)


class Fixed(dict[Any, V]):
    """A dict that refuses edits, since an edit to a copy would do nothing."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(
            "This dict is a copy, so editing it would change nothing. Assign to the widget "
            'instead, as in w.thresholds = {"male": 0.04}.'
        )

    __setitem__ = __delitem__ = update = pop = popitem = clear = setdefault = _refuse

    def __missing__(self, key: Any) -> V:
        """A period is also known by the text that names it."""
        for own, value in self.items():
            names = str(own), str(own).removesuffix(" 00:00:00")
            if isinstance(own, datetime.datetime) and str(key) in names:
                return value
        raise KeyError(key)

    def __ior__(self, other: Any) -> Any:  # type: ignore[misc]
        """So that ``w.thresholds |= {...}`` assigns a new dict."""
        return self | other

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
