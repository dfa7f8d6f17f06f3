"""Hold one model, change it safely from any thread, and tell validators and observers."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import anywidget
import traitlets

from ..model.changes import consistent
from ..model.model import Model
from .traits import OfModel, refusing

Change = Callable[[Model], Model]

if TYPE_CHECKING:

    class Widget(traitlets.HasTraits):
        """ipywidgets ships no types, and an untyped base would let any misspelt name through."""

        comm: Any
        keys: list[str]
        layout: Any
        model_id: str
        add_class: Callable[[str], Any]
        remove_class: Callable[[str], Any]
        get_state: Callable[..., dict[str, Any]]
        hold_sync: Callable[[], Any]
        on_msg: Callable[..., None]
        send: Callable[..., None]
        _lock_property: Callable[..., Any]
        _should_send_property: Callable[[str, Any], bool]

        def open(self) -> None: ...
        def close(self) -> None: ...
        def send_state(self, key: Any = None) -> None: ...
        def set_state(self, sync_data: dict[str, Any]) -> None: ...
        def _repr_mimebundle_(self, **kwargs: Any) -> Any: ...

else:

    class Widget(anywidget.AnyWidget):
        @cached_property
        def model_id(self) -> str:
            """Kept after closing, or a box that still holds this could never be saved again."""
            return self.comm.comm_id


@dataclass
class _Batch:
    """The changes that one thread holds back, and the model as that thread sees it meanwhile."""

    start: Model
    model: Model
    changes: list[Change] = field(default_factory=list)

    def applied_to(self, model: Model) -> Model:
        if model is self.start:
            return self.model
        # Another thread has changed the model, and that must not be undone.
        for change in self.changes:
            model = change(model)
        return model


class Holder(Widget):
    """JupyterLab may handle a drag on another thread, beside the running cell."""

    def _start_with(self, model: Model, options: Mapping[str, Any]) -> None:
        """Take the first model, after a subclass's defaults and validators have had their say."""
        self._lock, self._batches = threading.RLock(), dict[int, _Batch]()
        self._model, traits = model, self._model_traits
        given = {name for name in traits if options.get(name) is not None}
        for name in [name for name in traits if name not in given]:
            if (default := self.trait_defaults(name)) is not traitlets.Undefined:
                self._model = traits[name].write(self._model, default)
        self._model = consistent(self._validated(self._model, self._model, given))
        #: For each trait, the model that its observers last heard of.
        self._heard = dict.fromkeys(traits, self._model)

    @cached_property
    def _model_traits(self) -> dict[str, OfModel[Any, Any]]:
        return {name: trait for name, trait in self.traits().items() if isinstance(trait, OfModel)}

    @property
    def _now(self) -> Model:
        """The model, with the changes that this thread is holding back."""
        batch = self._batches.get(threading.get_ident())
        return batch.model if batch else self._model

    def _apply(self, change: Change) -> None:
        """Change the model as it now is."""
        if batch := self._batches.get(threading.get_ident()):
            batch.model = change(batch.model)
            batch.changes.append(change)
        else:
            self._commit(lambda model: self._validated(model, change(model)))

    def _commit(self, change: Change) -> None:
        with self._lock:
            model = change(self._model)
            with refusing():
                self._model = consistent(model)
            self._tell_browser()
        self._tell_observers()

    def _tell_browser(self) -> None:
        raise NotImplementedError

    def _validated(self, old: Model, new: Model, given: Any = ()) -> Model:
        """Put each value that was given or has changed to its ``@validate`` method."""
        for name, trait in self._model_traits.items():
            validator = self._trait_validators.get(name)
            if validator and (name in given or trait.read(old) != trait.read(new)):
                proposal = traitlets.Bunch(trait=trait, value=trait.read(new), owner=self)
                if (value := validator(self, proposal)) is not proposal.value:
                    new = trait.write(new, value)
        return new

    @contextmanager
    def hold_trait_notifications(self) -> Iterator[None]:
        """Make several changes as one, in any order. If any is refused, none is made."""
        thread = threading.get_ident()
        if thread in self._batches:
            yield
            return
        batch = self._batches[thread] = _Batch(self._model, self._model)
        try:
            with super().hold_trait_notifications():
                yield
                if batch.changes:
                    self._apply(partial(self._validated, batch.start))
                    with refusing():
                        consistent(batch.model)
        except traitlets.TraitError:
            batch.changes.clear()
            raise
        finally:
            del self._batches[thread]
            if batch.changes:
                self._commit(batch.applied_to)

    @contextmanager
    def _without_changes(self) -> Iterator[None]:
        with self.hold_trait_notifications():
            yield
            self._batches[threading.get_ident()].changes.clear()

    def _tell_observers(self) -> None:
        """The order is one in which a linked widget can take each change by itself."""
        before, start = self._heard["threshold"], self._model.decision.review_from
        leading = ["match", "selected", "review_from"]
        if start is None:
            leading.insert(0, "review_from")
        elif (start - before.threshold) * before.track.table.sign > 0:
            leading.insert(2, "threshold")
        for name in dict.fromkeys([*filter(self.has_trait, leading), *self._heard]):
            # An observer may have changed the model since this loop began.
            with self._lock:
                old, new, self._heard[name] = self._heard[name], self._model, self._model
            is_observed = any(self._trait_notifiers.get(key) for key in (name, traitlets.All))
            if is_observed and old is not new:
                read = self._model_traits[name].read
                if (was := read(old)) != (now := read(new)):
                    change = traitlets.Bunch(name=name, old=was, new=now, owner=self, type="change")
                    traitlets.HasTraits.notify_change(self, change)
