"""When to send: at once, unless that would flood Jupyter or is too slow to do for every move."""

import threading
import time
from collections.abc import Callable, Iterable

from IPython.core.getipython import get_ipython

#: Jupyter Server drops messages past 3,000 in three seconds, counted over the whole kernel.
_BURST = 400
_PER_SECOND = 200
_PAUSE = 0.05
#: A notebook that is run without a browser stops listening when the cell ends.
_CELL_ENDS = "post_run_cell"


class Later:
    """Do something after a pause, or when the running cell ends if that comes first."""

    def __init__(self, action: Callable[[], None], lock: threading.RLock) -> None:
        self._action, self._lock, self._shell = action, lock, get_ipython()
        self._timer: threading.Timer | None = None

    @property
    def is_due(self) -> bool:
        return self._timer is not None

    def start(self, seconds: float) -> None:
        with self._lock:
            self.cancel()
            self._timer = threading.Timer(seconds, self.finish)
            self._timer.daemon = True
            if self._shell:
                self._shell.events.register(_CELL_ENDS, self.finish)
            try:
                self._timer.start()
            except RuntimeError:
                # Pyodide has no threads.
                self.finish()

    def cancel(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
                self._timer = None
                if self._shell:
                    self._shell.events.unregister(_CELL_ENDS, self.finish)

    def finish(self, result: object = None) -> None:
        with self._lock:
            if self.is_due:
                self.cancel()
                self._action()


class _Allowance:
    """How many messages all widgets together may still send."""

    def __init__(self) -> None:
        self._left, self._when = float(_BURST), time.monotonic()

    def spend(self, messages: int) -> float:
        """Return what is left."""
        now = time.monotonic()
        self._left = min(self._left + (now - self._when) * _PER_SECOND, _BURST) - messages
        self._when = now
        return self._left


_ALLOWANCE = _Allowance()


class Outbox:
    """``send`` takes the keys that changed, and returns how many messages that took."""

    def __init__(self, send: Callable[[set[str]], int], lock: threading.RLock) -> None:
        #: Held while the state changes, so that a late send never sees half of a change.
        self._lock = lock
        self._send, self._later = send, Later(self.flush, self._lock)
        self._keys: set[str] = set()

    def post(self, keys: Iterable[str]) -> None:
        with self._lock:
            self._keys.update(keys)
            if self._later.is_due or not self._keys:
                return
            if (left := _ALLOWANCE.spend(0)) > 0:
                self.flush()
            else:
                self._later.start(min(_PAUSE - left / _PER_SECOND, 1))

    def flush(self, keys: Iterable[str] = ()) -> None:
        with self._lock:
            self._later.cancel()
            keys, self._keys = {*self._keys, *keys}, set()
            if keys:
                _ALLOWANCE.spend(self._send(keys))
