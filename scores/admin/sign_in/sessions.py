"""What a browser has proved so far, and which pages that opens.

Nobody is logged in between their password and their code, so a right password neither opens a page nor
clears the count of wrong codes.
"""

import time
from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django_otp import DEVICE_ID_SESSION_KEY

from scores.actions.accounts.account_audit import Action, record
from scores.admin.sign_in import second_factor

SECONDS_TO_FINISH = 600
PROVIDER_SESSION = timedelta(hours=8)
"""Roles are read at each login, so this is how long one outlives its removal at the provider."""
OPEN_BEFORE_SETTING_UP = {"sign_in:second_factor", "admin:logout"}


def begin(request: HttpRequest, user: Any, destination: str) -> HttpResponseRedirect:
    """After a right password, or the provider's word."""
    auth.logout(request)
    if not second_factor.app_of(user):
        return finish(request, user, user.backend, destination)
    request.session["awaiting_code"] = {
        "user": user.pk,
        "password": user.get_session_auth_hash(),
        "until": time.time() + SECONDS_TO_FINISH,
        "backend": user.backend,
        "destination": destination,
    }
    request.session.set_expiry(SECONDS_TO_FINISH)
    return redirect("sign_in:code")


def awaiting_code(request: HttpRequest) -> User | None:
    begun = request.session.get("awaiting_code")
    if not begun or begun["until"] < time.time():
        return None
    user = User.objects.filter(pk=begun["user"], is_active=True, is_staff=True).first()
    is_unchanged = user and user.get_session_auth_hash() == begun["password"] and second_factor.app_of(user)
    return user if is_unchanged else None


def finish_with_code(request: HttpRequest, user: User) -> HttpResponseRedirect:
    begun = request.session.pop("awaiting_code")
    note_second_factor(request, user)
    return finish(request, user, begun["backend"], begun["destination"])


def finish(request: HttpRequest, user: User, backend: Any, destination: str) -> HttpResponseRedirect:
    auth.login(request, user, backend)
    by_provider = backend.endswith(".SingleSignOnBackend")
    request.session.set_expiry(PROVIDER_SESSION if by_provider else None)
    request.session.clear_expired()
    proof = "single sign-on" if by_provider else "a password"
    if request.session.get(DEVICE_ID_SESSION_KEY):
        proof += " and a second factor"
    record(Action.LOG_IN, proof=proof, address=request.META.get("REMOTE_ADDR"))
    return HttpResponseRedirect(destination)


def note_second_factor(request: HttpRequest, user: User) -> None:
    """This browser has just given a code, or has removed the account's second factor."""
    request.session[DEVICE_ID_SESSION_KEY] = _app_id(user)


def detour(request: HttpRequest) -> HttpResponseRedirect | None:
    """Before every view of the console. Setting up or resetting a second factor ends every other session."""
    if not request.user.is_authenticated:
        return None
    app_id = _app_id(request.user)
    if request.session.get(DEVICE_ID_SESSION_KEY) != app_id:
        auth.logout(request)
        return redirect(f"{reverse('admin:login')}?{urlencode({'next': request.get_full_path()})}")
    page = request.resolver_match and request.resolver_match.view_name
    if (
        not app_id
        and request.user.is_staff
        and page not in OPEN_BEFORE_SETTING_UP
        and second_factor.is_required()
    ):
        return redirect("sign_in:second_factor")
    return None


def _app_id(user: Any) -> str | None:
    app = second_factor.app_of(user)
    return app.persistent_id if app else None
