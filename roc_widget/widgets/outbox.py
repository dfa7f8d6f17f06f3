"""Send changes at once, unless a loop makes so many that Jupyter would drop them."""

import threading
import time
from collections.abc import Callable, Iterable

from IPython.core.getipython import get_ipython

#: Jupyter Server drops messages past 3,000 in three seconds, counted over the whole kernel.
_BURST, _PER_SECOND, _PAUSE = 400, 200, 0.05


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

    def __init__(self, send: Callable[[set[str]], int]) -> None:
        #: Held while the state changes, so that a late send never sees half of a change.
        self.lock = threading.RLock()
        self._send, self._shell = send, get_ipython()
        self._keys: set[str] = set()
        self._timer: threading.Timer | None = None

    def post(self, keys: Iterable[str]) -> None:
        with self.lock:
            self._keys.update(keys)
            if self._timer or not self._keys:
                return
            if (left := _ALLOWANCE.spend(0)) > 0:
                self.flush()
                return
            self._timer = threading.Timer(min(_PAUSE - left / _PER_SECOND, 1), self.flush)
            self._timer.daemon = True
            self._timer.start()
            # A notebook that is run without a browser stops listening when the cell ends.
            if self._shell:
                self._shell.events.register("post_execute", self.flush)

    def flush(self) -> None:
        with self.lock:
            if self._timer:
                self._timer.cancel()
                self._timer = None
                if self._shell:
                    self._shell.events.unregister("post_execute", self.flush)
            keys, self._keys = self._keys, set()
            if keys:
                _ALLOWANCE.spend(self._send(keys))
