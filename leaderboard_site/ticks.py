"""Fits Celery to one-second ticks: they must not pile up, and must resume as soon as the broker is back."""

import logging
import time
from typing import Any

from celery import beat, current_app
from celery.worker import consumer
from celery.worker.state import maybe_shutdown
from django.dispatch import Signal
from kombu.exceptions import OperationalError
from redis.exceptions import RedisError

logger = logging.getLogger(__name__)

BROKER_ERRORS = (OperationalError, RedisError, OSError)
MOST_WAITING = 3
RECONNECT_SECONDS = 0.5

beat_ticked = Signal()


def is_backed_up(queue: str) -> bool:
    """Whatever a tick would send there, a later tick finds again."""
    with current_app.pool.acquire(block=True) as connection:
        return connection.default_channel.queue_declare(queue).message_count > MOST_WAITING


class OutageLog:
    """One line when something starts to fail, and one when it works again."""

    def __init__(self, subject: str) -> None:
        self._subject = subject
        self._since: float | None = None

    def failed(self, cause: object) -> None:
        if self._since is None:
            self._since = time.monotonic()
            logger.error("%s is unavailable: %s", self._subject, cause)

    def worked(self) -> None:
        if self._since is not None:
            logger.warning("%s is back after %.1f seconds.", self._subject, time.monotonic() - self._since)
            self._since = None


broker_outage = OutageLog("Celery's broker")


class Scheduler(beat.Scheduler):
    """Keeps no schedule file, since a tick does not care when the last one was."""

    producer = None  # each tick borrows one, so that a lost connection is replaced

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        try:
            beat_ticked.send(sender=self)
            if not is_backed_up(entry.options["queue"]):
                self.app.send_task(entry.task, **entry.options)
        except BROKER_ERRORS as error:
            broker_outage.failed(error)
        else:
            broker_outage.worked()


class Consumer(consumer.Consumer):
    """Celery's own would log a traceback, and wait up to 30 seconds between attempts to reconnect."""

    def ensure_connected(self, conn: Any) -> Any:
        conn.ensure_connection(
            lambda error, _: broker_outage.failed(error),
            interval_start=RECONNECT_SECONDS,
            interval_step=0,
            interval_max=RECONNECT_SECONDS,
            callback=maybe_shutdown,
        )
        broker_outage.worked()
        return conn
