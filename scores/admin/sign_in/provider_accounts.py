"""Gives the person whom the provider vouches for an account with their roles, or turns them away."""

import hashlib
import json
import re
from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.contrib.auth.signals import user_login_failed
from django.db import transaction

from scores.actions.accounts.account_audit import Action, record
from scores.models import ProviderAccount

SUPERUSER = "superuser"
NAME_LENGTH = 140


class Refused(Exception):
    """Its text is for the person."""


def admit(request: Any, claims: dict[str, Any]) -> User:
    subject = hashlib.sha256(json.dumps([claims["iss"], claims["sub"]]).encode()).hexdigest()
    roles = {role for value, role in settings.OIDC_ROLES if value in _claimed(claims)}
    groups = list(Group.objects.filter(name__in=roles - {SUPERUSER}))
    has_role = SUPERUSER in roles or bool(groups)

    user = User.objects.filter(provider_account__subject=subject).first()
    name = user.username if user else _free_name(claims, subject)
    credentials = {"username": name}
    if not AxesProxyHandler.is_allowed(request, credentials):
        request.axes_locked_out, request.axes_credentials = True, credentials  # for its middleware
        raise Refused("There were too many failed logins.")

    with transaction.atomic():
        if user is None and has_role:
            user = User.objects.create_user(name, is_staff=True, is_superuser=SUPERUSER in roles)
            ProviderAccount.objects.create(user=user, subject=subject)
        if user:
            _give_roles(user, has_role, SUPERUSER in roles, groups)
    if user and user.is_active and has_role:
        return user
    cause = "the account is not active" if has_role else "the provider gives them no role here"
    if roles and not has_role:
        cause = f"OIDC_ROLES names {min(roles)}, which is no group here"
    record(Action.REFUSE_LOG_IN, account=name, cause=cause, address=request.META.get("REMOTE_ADDR"))
    user_login_failed.send(__name__, credentials=credentials, request=request)
    raise Refused("You have no access to this console. Ask an administrator.")


def _claimed(claims: dict[str, Any]) -> list[Any]:
    """The claim's name may have dots in it, as a URL does, or be a path such as `realm_access.roles`."""
    name = settings.OIDC_ROLES_CLAIM
    value: Any = claims
    for part in [name] if name in claims else name.split("."):
        value = value.get(part) if isinstance(value, dict) else None
    return list(value) if isinstance(value, list | dict) else [value]


def _free_name(claims: dict[str, Any], subject: str) -> str:
    wanted = str(claims.get("preferred_username") or claims.get("email") or claims["sub"])
    name = re.sub(r"[^\w.@+-]", "_", User.normalize_username(wanted))[:NAME_LENGTH]
    return f"{name}-{subject[:8]}" if User.objects.filter(username__iexact=name).exists() else name


def _give_roles(user: User, is_staff: bool, is_superuser: bool, groups: list[Group]) -> None:
    """Without a role they are no longer staff, which also shuts out their open sessions."""
    both = {
        "Staff status": (user.is_staff, is_staff),
        "Superuser status": (user.is_superuser, is_superuser),
        "Groups": (sorted(map(str, user.groups.all())), sorted(map(str, groups))),
    }
    if changes := {label: (old, new) for label, (old, new) in both.items() if old != new}:
        user.is_staff, user.is_superuser = is_staff, is_superuser
        user.save(update_fields=["is_staff", "is_superuser"])
        user.groups.set(groups)
        record(Action.CHANGE_ACCOUNT, account=user.username, changes=changes)
