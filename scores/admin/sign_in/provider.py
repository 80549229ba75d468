"""OpenID Connect's code flow, by mozilla-django-oidc, with the endpoints that the provider announces."""

import logging
import time
from functools import lru_cache
from typing import Any

import jwt
import requests
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from mozilla_django_oidc.auth import OIDCAuthenticationBackend
from mozilla_django_oidc.utils import import_from_settings
from mozilla_django_oidc.views import OIDCAuthenticationCallbackView, OIDCAuthenticationRequestView

from scores.admin.sign_in import provider_accounts, sessions

log = logging.getLogger(__name__)

ENDPOINTS = {
    "OIDC_OP_AUTHORIZATION_ENDPOINT": "authorization_endpoint",
    "OIDC_OP_TOKEN_ENDPOINT": "token_endpoint",
    "OIDC_OP_USER_ENDPOINT": "userinfo_endpoint",
    "OIDC_OP_JWKS_ENDPOINT": "jwks_uri",
}
ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "ES256", "ES384", "ES512", "EdDSA"]
DISCOVERY_SECONDS = 300
CLOCK_SKEW_SECONDS = 60
FAILURES = (requests.RequestException, jwt.PyJWTError, SuspiciousOperation, KeyError)
"""A KeyError is a reply that lacks what the standard requires."""


def leave(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:  # anyone can start this, so their rows must not pile up
        request.session.clear_expired()
        request.session.set_expiry(sessions.SECONDS_TO_FINISH)
    try:
        return _Departure.as_view()(request)
    except FAILURES as error:
        return _failed(request, error)


def come_back(request: HttpRequest) -> HttpResponse:
    if error := request.GET.get("error"):  # the library would let any link with this log its reader out
        return _failed(request, f"the provider said {error[:100]!r}")
    try:
        return _Return.as_view()(request)
    except provider_accounts.Refused as refusal:
        messages.error(request, str(refusal))
        return redirect("admin:login")
    except FAILURES as error:
        return _failed(request, error)


def _failed(request: HttpRequest, cause: object) -> HttpResponse:
    log.warning("Single sign-on failed: %r", cause)
    messages.error(
        request, "Single sign-on failed. Try again, or ask an administrator to read the service's log."
    )
    return redirect("admin:login")


def _fetch(address: str) -> dict[str, Any]:
    reply = requests.get(address, timeout=settings.OIDC_TIMEOUT)
    reply.raise_for_status()
    return reply.json()


def _announced() -> dict[str, Any]:
    return _discover(settings.OIDC_ISSUER.rstrip("/"), time.monotonic() // DISCOVERY_SECONDS)


@lru_cache(maxsize=1)
def _discover(issuer: str, period: float) -> dict[str, Any]:
    announced = _fetch(f"{issuer}/.well-known/openid-configuration")
    if announced["issuer"].rstrip("/") != issuer:
        raise SuspiciousOperation(f"OIDC_ISSUER is {issuer}, but the provider says {announced['issuer']}")
    return announced


def _setting(name: str, *default: Any) -> Any:
    if name in ENDPOINTS:
        return _announced()[ENDPOINTS[name]]
    if name == "OIDC_TOKEN_USE_BASIC_AUTH":
        methods = _announced().get("token_endpoint_auth_methods_supported")
        return not methods or "client_secret_basic" in methods
    return import_from_settings(name, *default)


class _Departure(OIDCAuthenticationRequestView):
    get_settings = staticmethod(_setting)


class _Return(OIDCAuthenticationCallbackView):
    def login_success(self) -> HttpResponse:
        return sessions.begin(self.request, self.user, self.success_url)

    def login_failure(self) -> HttpResponse:
        return _failed(self.request, "this browser did not start it, or took too long")


class Client(OIDCAuthenticationBackend):
    get_settings = staticmethod(_setting)

    def verify_token(self, token: str, nonce: str | None = None) -> dict[str, Any]:
        """The library's own checks neither who issued a token nor for whom. Signed user info has no nonce."""
        keys = jwt.PyJWKSet.from_dict(_fetch(self.OIDC_OP_JWKS_ENDPOINT))
        key_id = jwt.get_unverified_header(token).get("kid")
        claims = jwt.decode(
            token,
            keys[key_id] if key_id else keys.keys[0],
            ALGORITHMS,
            audience=self.OIDC_RP_CLIENT_ID,
            issuer=_announced()["issuer"],
            leeway=CLOCK_SKEW_SECONDS,
            options={"require": ["sub", "exp"] if nonce else ["sub"]},
        )
        if nonce and claims.get("nonce") != nonce:
            raise SuspiciousOperation("the token was made for another login")
        return claims

    def get_or_create_user(self, access_token: str, id_token: str, payload: dict[str, Any]) -> User:
        """Some providers put roles only in the token, and others only in the user info."""
        info = self.get_userinfo(access_token, id_token, payload)
        if info["sub"] != payload["sub"]:
            raise SuspiciousOperation("the user info is someone else's")
        return provider_accounts.admit(self.request, info | payload)
