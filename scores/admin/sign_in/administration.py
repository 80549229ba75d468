"""What an administrator does about the second factors of others."""

from django.conf import settings
from django.contrib.auth.models import User
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404

from scores.admin.shared.base import posted, url
from scores.admin.shared.confirmation import confirm
from scores.admin.shared.stale import fingerprint
from scores.admin.sign_in import second_factor
from scores.rules.text.lists import listed


def reset(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    app = second_factor.app_of(user)
    back = url("auth_user_change", pk)

    def remove() -> str:
        second_factor.remove(user)
        return "The second factor is reset."

    return confirm(
        request,
        Form(posted(request)),
        remove,
        title="Reset second factor",
        subject=user.username,
        crumbs=[("Accounts", url("auth_user_changelist")), (user.username, back)],
        back=back,
        danger=True,
        lines=[
            "Their app and recovery codes stop working, and they are logged out everywhere.",
            "Whoever has their password can then log in and set up a new one, so make sure who is asking.",
        ],
        facts={"Their second factor": fingerprint(app and app.pk)},
        obstacle=None if app else "This account has no second factor.",
    )


def require(request: HttpRequest) -> HttpResponse:
    is_required = second_factor.is_required()
    lacking = User.objects.filter(is_active=True, is_staff=True).exclude(totpdevice__confirmed=True)
    names = listed(list(lacking.order_by("username").values_list("username", flat=True)))
    accounts = url("auth_user_changelist")

    def switch() -> str:
        second_factor.set_required(not is_required)
        return f"A second factor is now {'optional' if is_required else 'required of everyone'}."

    return confirm(
        request,
        Form(posted(request)),
        switch,
        title="Stop requiring a second factor" if is_required else "Require a second factor",
        crumbs=[("Accounts", accounts)],
        back=accounts,
        danger=is_required,
        lines=[
            "A second factor is required of everyone. If it is optional, those who have one keep it."
            if is_required
            else "Anyone without a second factor will have to set one up before they see another page.",
            f"These accounts have none: {names}." if names else "Every account has one.",
        ],
        facts={"A second factor": "required" if is_required else "optional"},
        obstacle="A second factor is required of everyone, by LEADERBOARD_REQUIRE_SECOND_FACTOR."
        if settings.LEADERBOARD_REQUIRE_SECOND_FACTOR
        else None,
    )
