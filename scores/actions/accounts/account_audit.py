"""Puts what is done to accounts into the audit log, from the console and from commands alike."""

from contextvars import ContextVar
from typing import Any

from axes.signals import user_locked_out
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models.signals import post_delete, post_save, pre_save
from django.dispatch import receiver
from django.http import HttpRequest

from scores.models import AuditEntry

Action = AuditEntry.Action

console_request: ContextVar[HttpRequest | None] = ContextVar("console_request", default=None)
"""Set while a page of the console is served, since a model's signals do not say who acts."""


def actor(request: HttpRequest) -> str:
    return f"staff:{request.user.get_username()}"


def record(action: AuditEntry.Action, actor: str | None = None, **details: Any) -> None:
    AuditEntry.objects.create(actor=actor or _who_acts(), action=action, details=details)


def _who_acts() -> str:
    request = console_request.get()
    if request is None:
        return "command line"
    is_provider = request.resolver_match and request.resolver_match.view_name == "sign_in:sso_callback"
    return "single sign-on" if is_provider else actor(request)


@receiver(post_save, sender=User)
def _after_adding(instance: User, created: bool, **_: Any) -> None:
    if created:
        record(Action.CREATE_ACCOUNT, account=instance.username, superuser=instance.is_superuser)


@receiver(pre_save, sender=User)
def _before_saving(instance: User, update_fields: Any, **_: Any) -> None:
    # A login names its fields: it saves its time, and perhaps a stronger hash of the same password.
    if update_fields or not User.objects.filter(pk=instance.pk).exclude(password=instance.password).exists():
        return
    record(Action.SET_PASSWORD, account=instance.username)
    reset(username=instance.username)  # those failures were guesses at the old one


@receiver(post_delete, sender=User)
def _after_deleting(instance: User, **_: Any) -> None:
    record(Action.DELETE_ACCOUNT, account=instance.username)


@receiver(user_locked_out)
def _after_lock_out(request: HttpRequest, username: str | None, ip_address: str, **_: Any) -> None:
    """Sent for each attempt during a lock-out too. A name that is no account's may be someone's password."""
    has_begun = getattr(request, "axes_failures_since_start", None) == settings.AXES_FAILURE_LIMIT
    if has_begun and User.objects.filter(username=username).exists():
        record(Action.LOCK_OUT, actor="service", account=username, address=ip_address)
