"""The API's WSGI application: Django's requests and routing, without middleware or request signals."""

import logging
from collections.abc import Iterable
from functools import lru_cache
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse
from django.http.request import split_domain_port, validate_host
from django.urls import Resolver404, get_resolver

from scores.api.replies import problem
from scores.rules.refusals import Code

logger = logging.getLogger(__name__)

PATHS = ("/v1/", "/healthz", "/readyz")


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    try:
        response = _respond(environ)
    except Exception:
        logger.exception("A %s request failed.", environ["REQUEST_METHOD"])
        response = problem(Code.INTERNAL_ERROR, "The service failed, and has logged why.")
    content = response.content
    headers = [*response.items(), ("X-Content-Type-Options", "nosniff")]
    start_response(f"{response.status_code} {response.reason_phrase}", headers)
    return [content]


def _respond(environ: WSGIEnvironment) -> HttpResponse:
    try:
        # Django would turn the byte FF into the text %FF, which is another player's id.
        path = environ["PATH_INFO"].encode("latin-1").decode()
    except UnicodeError:
        return problem(Code.INVALID, "path: must be percent-encoded UTF-8")
    if path.startswith("/v1/") and not _is_allowed(environ.get("HTTP_HOST") or environ["SERVER_NAME"]):
        return problem(Code.INVALID, "Host: is not in this service's ALLOWED_HOSTS")
    try:
        match = get_resolver("scores.api.urls").resolve(path)
    except Resolver404:
        return problem(Code.NOT_FOUND, "There is no such route. Routes have no trailing slash.")
    return match.func(WSGIRequest(environ), **match.kwargs)


@lru_cache(maxsize=64)
def _is_allowed(host: str) -> bool:
    return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
