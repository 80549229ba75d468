import logging
import threading
import time
from collections.abc import Callable

logger = logging.getLogger(__name__)

PROBE_INTERVAL_SECONDS = 0.1


class Unavailable(Exception):
    """The work cannot be done right now, and trying again is safe. The message is fit for callers."""


class Breaker:
    """After one failure, callers skip a store until a background probe finds it working again."""

    def __init__(self, store: str, probe: Callable[[], object]) -> None:
        self.store = store
        self.cause: Exception | None = None
        self._probe = probe
        self._lock = threading.Lock()

    @property
    def is_open(self) -> bool:
        return self.cause is not None

    def refusal(self) -> Unavailable:
        return Unavailable(f"{self.store} is unavailable.")

    def trip(self, cause: Exception) -> Unavailable:
        with self._lock:
            if self.cause is None:
                logger.error("%s is unavailable: %s", self.store, cause)
                threading.Thread(target=self._watch, name=f"{self.store} probe", daemon=True).start()
            self.cause = cause
        return self.refusal()

    def reset(self) -> None:
        self.cause = None

    def _watch(self) -> None:
        began = time.monotonic()
        while self.cause is not None:
            try:
                self._probe()
            except Exception as error:
                with self._lock:
                    self.cause = self.cause and error
                time.sleep(PROBE_INTERVAL_SECONDS)
            else:
                self.reset()
                logger.warning("%s is back after %.1f seconds.", self.store, time.monotonic() - began)
                return
