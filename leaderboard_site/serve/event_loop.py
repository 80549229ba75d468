"""Serves the WSGI application from an event loop: scores and live reads on the loop, and the rest on threads.

It speaks ASGI. Granian's RSGI would replace bytes of a path that are not UTF-8, and end a failed export as it
does a whole one.
"""

import asyncio
import sys
from collections.abc import Awaitable, Callable, Iterable
from functools import lru_cache, partial
from io import BytesIO
from typing import Any
from urllib.parse import unquote_to_bytes
from wsgiref.types import WSGIApplication, WSGIEnvironment

from django.conf import settings

from leaderboard_site.serve.concurrency import in_lanes
from leaderboard_site.serve.request_bodies import Receive, whole_body
from scores.api.urls import PATHS as API_PATHS
from stores import lanes, loop

Message = dict[str, Any]
Send = Callable[[Message], Awaitable[None]]

_FOR_EVERY_REQUEST = {
    "SCRIPT_NAME": "",
    "wsgi.errors": sys.stderr,
    "wsgi.input_terminated": True,
    "wsgi.multiprocess": True,
    "wsgi.multithread": True,
    "wsgi.run_once": False,
    "wsgi.version": (1, 0),
}


def on_event_loop(application: WSGIApplication) -> Callable[[Message, Receive, Send], Awaitable[None]]:
    in_turn, skips_middleware = in_lanes(application), not settings.LEADERBOARD_API_MIDDLEWARE

    async def serve(scope: Message, receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        is_for_api = environ["PATH_INFO"].startswith(API_PATHS)
        length = None if "HTTP_TRANSFER_ENCODING" in environ else int(environ.get("CONTENT_LENGTH") or 0)
        if length is None and not is_for_api:  # Django would take it for an empty form
            return await _refuse(send, 411, b"Send the body with a Content-Length.\n")
        try:
            body = BytesIO() if length == 0 else await whole_body(receive, length, is_for_api)
        except TimeoutError:
            return await _refuse(send, 408, b"The body did not arrive in time.\n")

        with body:
            environ["wsgi.input"], reply = body, None
            if is_for_api and skips_middleware:
                try:
                    reply = await loop.run(partial(_call, application, environ))
                except loop.NeedsThread:
                    body.seek(0)
            if reply is None:
                threads = lanes.API_THREADS if is_for_api else lanes.SITE_THREADS
                reply = await loop.on_thread(threads, _call, in_turn, environ, _Stream(receive, send))
        for message in reply:
            await send(message)

    return serve


def _environ(scope: Message) -> WSGIEnvironment:
    path = scope["raw_path"]
    environ = {
        **_FOR_EVERY_REQUEST,
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": (unquote_to_bytes(path) if b"%" in path else path).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "REMOTE_ADDR": scope["client"][0],
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": "HTTP/" + scope["http_version"],
        "wsgi.url_scheme": "http",
    }
    for header, given in scope["headers"]:
        if name := _name_in_environ(header):
            value, separator = given.decode("latin-1"), "; " if name == "HTTP_COOKIE" else ","
            environ[name] = environ[name] + separator + value if name in environ else value
    return environ


@lru_cache(maxsize=256)
def _name_in_environ(header: bytes) -> str | None:
    if b"_" in header:  # it could pass for one with hyphens that a proxy has vouched for
        return None
    name = header.decode("latin-1").upper().replace("-", "_")
    return name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"


class _Stream:
    """Sends from a thread, and waits while the client is slow to read."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send, self._loop = receive, send, asyncio.get_running_loop()

    def send_all(self, start: Message, pieces: Iterable[bytes]) -> None:
        gone = asyncio.run_coroutine_threadsafe(self._until_gone(), self._loop)
        try:
            self._send_now(start)
            for piece in pieces:
                if gone.done():
                    return
                self._send_now({"type": "http.response.body", "body": piece, "more_body": True})
        finally:
            gone.cancel()

    def _send_now(self, message: Message) -> None:
        async def send() -> None:
            await self._send(message)

        asyncio.run_coroutine_threadsafe(send(), self._loop).result()

    async def _until_gone(self) -> None:
        while (await self._receive())["type"] != "http.disconnect":
            pass


def _call(
    application: WSGIApplication, environ: WSGIEnvironment, stream: _Stream | None = None
) -> list[Message]:
    """Returns the messages that remain to be sent."""
    start: Message = {"type": "http.response.start"}

    def start_response(status: str, headers: list[tuple[str, str]], _: Any = None) -> Any:
        start["status"] = int(status[:3])
        start["headers"] = [(name.encode(), value.encode("latin-1").strip()) for name, value in headers]

    reply: Any = application(environ, start_response)
    try:
        if stream and getattr(reply, "streaming", False):
            stream.send_all(start, reply)
            return [{"type": "http.response.body", "body": b""}]
        return [start, {"type": "http.response.body", "body": b"".join(reply)}]
    finally:
        if hasattr(reply, "close"):
            reply.close()


async def _refuse(send: Send, status: int, text: bytes) -> None:
    headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text})
