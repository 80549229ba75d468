"""The API's WSGI application. It hands requests straight to the DRF views: no middleware, no signals."""

import logging
import time
from collections.abc import Iterable
from functools import lru_cache
from http import HTTPStatus
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port, validate_host

from scores.api import metrics
from scores.api.replies import problem
from scores.api.urls import urlpatterns
from scores.rules.refusals import Code

logger = logging.getLogger(__name__)

PATHS = ("/v1", "/healthz", "/readyz", "/metrics")

_STATUS_LINES = {status.value: f"{status.value} {status.phrase}" for status in HTTPStatus}
# Every parameter is text, so a regex is all that a route needs. Django's resolver takes five times as long.
_ROUTES = [(url.pattern.regex.match, str(url.pattern), url.callback, url.default_args) for url in urlpatterns]


class BareRequest(HttpRequest):
    """Parses nothing ahead of time. The views read the body and the query string themselves."""

    def __init__(self, environ: WSGIEnvironment, path: str) -> None:
        self.META = environ
        self.method = environ["REQUEST_METHOD"]
        self.path = self.path_info = path


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    began = time.perf_counter()
    route, response = _respond(environ)
    status = response.status_code
    start_response(_STATUS_LINES[status], [*response.items(), ("X-Content-Type-Options", "nosniff")])
    metrics.record_request(route, environ["REQUEST_METHOD"], status, time.perf_counter() - began)
    return [response.content]


def _respond(environ: WSGIEnvironment) -> tuple[str, HttpResponse]:
    try:
        # Django would turn the byte FF into the text %FF, which is another player's id.
        path = environ["PATH_INFO"].encode("latin-1").decode()
    except UnicodeError:
        return "", problem(Code.INVALID, "path: must be percent-encoded UTF-8")
    if path.startswith("/v1/") and not _is_allowed(environ.get("HTTP_HOST") or environ["SERVER_NAME"]):
        return "", problem(Code.INVALID, "Host: is not in this service's ALLOWED_HOSTS")

    relative = path[1:]
    for match, route, view, defaults in _ROUTES:
        if found := match(relative):
            try:
                return route, view(BareRequest(environ, path), **defaults, **found.groupdict())
            except Exception:
                logger.exception("%s /%s failed.", environ["REQUEST_METHOD"], route)
                return route, problem(Code.INTERNAL_ERROR, "The service failed, and has logged why.")
    return "", problem(Code.NOT_FOUND, "There is no such route. Routes have no trailing slash.")


@lru_cache(maxsize=64)
def _is_allowed(host: str) -> bool:
    return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
