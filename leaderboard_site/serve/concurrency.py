"""Puts each request in a lane, which limits the work however many threads the server has."""

from collections.abc import Iterable, Iterator
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from scores.api.access import ANY_ORIGIN
from scores.api.urls import PATHS as API_PATHS
from stores import lanes
from stores.errors import Overloaded


def in_lanes(application: WSGIApplication) -> WSGIApplication:
    def in_turn(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        lane = lanes.LIVE if environ["PATH_INFO"].startswith(API_PATHS) else lanes.SITE
        try:
            with lanes.starting_in(lane):
                reply = application(environ, start_response)
                if lanes.request.lane is lanes.DOWNLOADS and not isinstance(reply, list):
                    reply, lanes.request.lane = _Download(reply), None
                return reply
        except Overloaded as refusal:
            headers = {"Content-Type": "text/plain", "Retry-After": "5"} | ANY_ORIGIN
            start_response("503 Service Unavailable", list(headers.items()))
            return [f"{refusal}\n".encode()]

    return in_turn


class _Download:
    """Keeps its place until it is closed, since it keeps one of the server's threads as long."""

    streaming = True

    def __init__(self, reply: Any) -> None:
        self._reply = reply

    def __iter__(self) -> Iterator[bytes]:
        return iter(self._reply)

    def close(self) -> None:
        try:
            self._reply.close()
        finally:
            lanes.DOWNLOADS.leave()
