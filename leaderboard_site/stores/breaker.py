import logging
import threading
import time
from collections.abc import Callable

logger = logging.getLogger(__name__)

PROBE_INTERVAL_SECONDS = 0.1
STEADY_SECONDS = 3
"""A store that fails again this soon is still in the same outage, as far as the log goes."""


class Unavailable(Exception):
    """The work cannot be done right now, and trying again is safe. The message is fit for callers."""


class Breaker:
    """After one failure, callers skip a store until a background probe finds it working again.

    It logs one line when an outage begins, and one when it has ended.
    """

    def __init__(self, store: str, probe: Callable[[], object]) -> None:
        self.store = store
        self.cause: Exception | None = None
        self._probe = probe
        self._watching = False
        self._changed = threading.Condition()

    @property
    def is_open(self) -> bool:
        return self.cause is not None

    def refusal(self) -> Unavailable:
        return Unavailable(f"{self.store} is unavailable.")

    def trip(self, cause: Exception) -> Unavailable:
        with self._changed:
            self.cause = cause
            self._changed.notify()
            if not self._watching:
                self._watching = True
                logger.error("%s is unavailable: %s", self.store, cause)
                threading.Thread(target=self._watch, name=f"{self.store} probe", daemon=True).start()
        return self.refusal()

    def reset(self) -> None:
        self.cause = None

    def _watch(self) -> None:
        began = time.monotonic()
        while True:
            self._probe_until_it_works()
            lasted = time.monotonic() - began
            with self._changed:
                self.reset()
                if not self._changed.wait_for(lambda: self.is_open, STEADY_SECONDS):
                    self._watching = False
                    logger.warning("%s is back after %.1f seconds.", self.store, lasted)
                    return

    def _probe_until_it_works(self) -> None:
        while self.is_open:
            try:
                self._probe()
                return
            except Exception as error:
                self.cause = self.cause and error
                time.sleep(PROBE_INTERVAL_SECONDS)
