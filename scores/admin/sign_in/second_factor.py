"""An account's authenticator app and recovery codes, kept by django-otp."""

import hashlib
import re
import secrets
from typing import Any

from axes.utils import reset
from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django_otp.plugins.otp_static.models import StaticDevice, StaticToken
from django_otp.plugins.otp_totp.models import TOTPDevice

from scores.actions.accounts.account_audit import Action, record
from scores.actions.accounts.logging_out import log_out_everywhere
from scores.models import SignInPolicy

RECOVERY_CODES = 10


def app_of(user: Any) -> TOTPDevice | None:
    return TOTPDevice.objects.filter(user=user, confirmed=True).first()


def is_required() -> bool:
    return (
        settings.LEADERBOARD_REQUIRE_SECOND_FACTOR
        or SignInPolicy.objects.filter(requires_second_factor=True).exists()
    )


@transaction.atomic
def set_required(required: bool) -> None:
    SignInPolicy.objects.update_or_create(pk=1, defaults={"requires_second_factor": required})
    record(Action.REQUIRE_FACTOR, required=required)


@transaction.atomic
def set_up(user: User, key: str, code: str) -> list[str] | None:
    """Returns the recovery codes, or None unless `code` shows that their app has the key."""
    User.objects.select_for_update().get(pk=user.pk)  # so that two browsers cannot each add an app
    if app_of(user):
        return None
    app = TOTPDevice.objects.create(user=user, name="app", key=key)
    if not app.verify_token(_bare(code)):
        app.delete()
        return None
    log_out_everywhere(user)
    record(Action.SET_UP_FACTOR, account=user.username)
    return _replace_recovery_codes(user)


@transaction.atomic
def verify(user: User, code: str) -> bool:
    """Each code works once, whether from the app or for recovery."""
    app = TOTPDevice.objects.select_for_update().filter(user=user, confirmed=True).first()
    code = _bare(code)
    if app is None:
        return False
    if len(code) == app.digits:
        return app.verify_token(code)
    if not StaticDevice.objects.get(user=user).verify_token(_hashed(code)):
        return False
    app.throttle_reset()
    record(Action.USE_RECOVERY, actor=f"staff:{user}", account=user.username, left=recovery_codes_left(user))
    return True


def recovery_codes_left(user: User) -> int:
    return StaticToken.objects.filter(device__user=user).count()


@transaction.atomic
def renew_recovery_codes(user: User) -> list[str]:
    record(Action.RENEW_RECOVERY, account=user.username)
    return _replace_recovery_codes(user)


@transaction.atomic
def remove(user: User) -> None:
    TOTPDevice.objects.filter(user=user).delete()
    StaticDevice.objects.filter(user=user).delete()
    reset(username=user.username)  # those failures may have been guesses at its codes
    record(Action.REMOVE_FACTOR, account=user.username)


def _replace_recovery_codes(user: User) -> list[str]:
    codes = ["-".join(secrets.token_hex(2) for _ in range(4)) for _ in range(RECOVERY_CODES)]
    device, _ = StaticDevice.objects.get_or_create(user=user, name="recovery")
    device.token_set.all().delete()
    StaticToken.objects.bulk_create(StaticToken(device=device, token=_hashed(_bare(code))) for code in codes)
    return codes


def _bare(code: str) -> str:
    return re.sub(r"[\s-]", "", code).lower()


def _hashed(code: str) -> str:
    """As long as django-otp's column."""
    return hashlib.blake2s(code.encode(), digest_size=8).hexdigest()
