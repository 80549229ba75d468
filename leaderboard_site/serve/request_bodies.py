"""Receives a request's whole body before the application sees it, and gives up on clients that stall."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import ExitStack, contextmanager
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from django.conf import settings

from leaderboard_site.upload_limit import FORM_BYTES
from scores.rules.limits import BODY_BYTES

# Each piece must come in time, which takes 26 kbit/s. A body of more than one piece goes to disk.
PIECE_BYTES = 64 * 1024
PIECE_SECONDS = 20
# A client that is cut off while sending never sees that its body was too large. Past this it is anyway.
DISCARDED_BYTES = 32 * 1024 * 1024
MOST_BODIES = 500
MOST_UPLOADS = 12

Receive = Callable[[], Awaitable[dict[str, Any]]]


class Arrivals:
    """Bodies on their way in. One too many displaces whichever has waited longest for its next piece."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._deadlines: set[asyncio.Timeout] = set()

    @contextmanager
    def place(self, deadline: asyncio.Timeout) -> Iterator[None]:
        if len(self._deadlines) >= self._most:
            self._deadlines.remove(slowest := min(self._deadlines, key=lambda each: each.when() or 0))
            if not slowest.expired():
                slowest.reschedule(0)
        self._deadlines.add(deadline)
        try:
            yield
        finally:
            self._deadlines.discard(deadline)


_bodies, _uploads = Arrivals(MOST_BODIES), Arrivals(MOST_UPLOADS)


async def whole_body(receive: Receive, length: int | None, is_for_api: bool) -> IO[bytes]:
    """Raises TimeoutError if the client stalls or goes away. `length` is None if the body is chunked."""
    limit = BODY_BYTES if is_for_api else settings.LEADERBOARD_UPLOAD_BYTES + FORM_BYTES
    arrivals = _uploads if not is_for_api and (length or 0) > BODY_BYTES else _bodies
    async with asyncio.timeout(PIECE_SECONDS) as deadline:
        with arrivals.place(deadline):
            message = await receive()
            if len(message.get("body", b"")) == length:
                return BytesIO(message["body"])
            return await _spool(message, receive, limit, deadline)


async def _spool(
    message: dict[str, Any], receive: Receive, limit: int, deadline: asyncio.Timeout
) -> IO[bytes]:
    """Of a body over the limit, only enough is kept for the application to refuse it."""
    with ExitStack() as unless_whole:
        body, received = unless_whole.enter_context(SpooledTemporaryFile(PIECE_BYTES)), 0
        while True:
            if message["type"] != "http.request":
                raise TimeoutError
            if received <= limit:
                body.write(message["body"])
            pieces, received = received // PIECE_BYTES, received + len(message["body"])
            if not message.get("more_body") or received > limit + DISCARDED_BYTES:
                break
            if received // PIECE_BYTES > pieces and deadline.when() and not deadline.expired():
                deadline.reschedule(asyncio.get_running_loop().time() + PIECE_SECONDS)
            message = await receive()
        unless_whole.pop_all()
    body.seek(0)
    return body
