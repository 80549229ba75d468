"""Staff accounts."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern, path
from django.utils.html import format_html
from django_otp.plugins.otp_static import admin as _static_pages  # noqa: F401 - to be unregistered
from django_otp.plugins.otp_static.models import StaticDevice
from django_otp.plugins.otp_totp import admin as _totp_pages  # noqa: F401
from django_otp.plugins.otp_totp.models import TOTPDevice
from unfold import forms

from scores.actions.accounts.account_audit import Action, console_request, record
from scores.admin.accounts.lock_outs import locked_out
from scores.admin.accounts.staff_admin import CheckedForm, StaffAdmin
from scores.admin.shared.base import Page, allowed
from scores.admin.shared.template_tags import badge, link, moment
from scores.admin.sign_in import administration

SUPERUSER = ("is_active", "is_staff", "is_superuser")
LAST_SUPERUSER = "This is the last superuser, and nobody else could manage accounts. Make another one first."

admin.site.unregister([User, StaticDevice, TOTPDevice])  # django-otp's pages would show the secrets


class AccountForm(CheckedForm, forms.UserChangeForm):
    def clean(self) -> Any:
        if not all(self.cleaned_data.get(right) for right in SUPERUSER) and is_last_superuser(self.instance):
            raise ValidationError(LAST_SUPERUSER)
        return super().clean()


class NewAccountForm(CheckedForm, forms.UserCreationForm):
    pass


class PasswordForm(forms.AdminPasswordChangeForm):
    def clean(self) -> Any:
        """Unfold's page shows only the errors of fields."""
        if _has_provider(self.user):
            raise ValidationError({"password1": "This account uses single sign-on, and needs no password."})
        if self.data.get("usable_password") == "false" and is_last_superuser(self.user):
            raise ValidationError({"usable_password": LAST_SUPERUSER})
        return super().clean()


@transaction.atomic
def is_last_superuser(user: User) -> bool:
    """Locks them all for the form's transaction, so that two cannot remove each other at once."""
    superusers = User.objects.select_for_update().filter(**dict.fromkeys(SUPERUSER, True))
    return user in superusers and not any(can_log_in(other) for other in superusers if other != user)


def can_log_in(user: User) -> bool:
    has_way_in = user.has_usable_password() or bool(settings.OIDC_ISSUER and _has_provider(user))
    return user.is_active and user.is_staff and has_way_in


def _has_provider(user: User) -> bool:
    return hasattr(user, "provider_account")


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin, StaffAdmin):
    noun = "account"
    form = AccountForm
    add_form = NewAccountForm
    change_password_form = PasswordForm
    add_fieldsets = [(None, {"fields": ["username", "password1", "password2", "is_staff", "groups"]})]
    readonly_fields = ["logs_in_with", "second_factor", "last_seen", "joined"]
    fieldsets = [
        *list(auth_admin.UserAdmin.fieldsets or ())[:-1],
        ("Logging in", {"fields": [*readonly_fields]}),
    ]
    list_display = ["username", "role", "status", "second_factor", "last_seen"]

    def get_urls(self) -> list[URLPattern]:
        pages: list[Any] = [
            Page("require-second-factor/", "require_factor", administration.require, "auth.change_user"),
            Page("<int:pk>/reset-second-factor/", "reset_factor", administration.reset, "auth.change_user"),
        ]
        own = [
            path(page.route, self.admin_site.admin_view(page), name=f"auth_user_{page.name}")
            for page in pages
        ]
        return [*own, *super().get_urls()]

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"is_staff": True}

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return (
            super()
            .get_queryset(request)
            .prefetch_related("groups", "provider_account")
            .annotate(
                is_locked=Exists(locked_out().filter(username=OuterRef("username"))),
                has_app=Exists(TOTPDevice.objects.filter(user=OuterRef("pk"), confirmed=True)),
            )
        )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return super().has_delete_permission(request, obj) and not (obj and is_last_superuser(obj))

    def deletion_page(self, obj: User) -> dict[str, Any]:
        return {
            "lines": [
                "They are logged out, but anyone with a role at the provider gets a new account at their next"
                " login, without a second factor. To shut them out, untick Active instead."
                if _has_provider(obj)
                else "They are logged out, and cannot log in again. This cannot be undone.",
                "What they did stays in the audit log, and the API keys that they made keep working.",
            ],
            "facts": {"Username": obj.username, "Role": self.role(obj)},
            "obstacle": LAST_SUPERUSER if is_last_superuser(obj) else None,
        }

    def save_related(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> None:
        super().save_related(request, form, *args, **kwargs)
        if changes := form.edits():
            record(Action.CHANGE_ACCOUNT, account=form.instance.username, changes=changes)

    def role(self, user: User) -> str:
        groups = ", ".join(group.name for group in user.groups.all())
        return "Superuser" if user.is_superuser else groups or "No group"

    def status(self, user: Any) -> str:
        if not can_log_in(user):
            return badge("Cannot log in", "")
        return badge("Locked out", "bad") if user.is_locked else badge("Active", "good")

    def logs_in_with(self, user: Any) -> str:
        return (
            "Single sign-on, which sets the groups and rights at each login"
            if _has_provider(user)
            else "A password"
        )

    def second_factor(self, user: Any) -> str:
        if not user.has_app:
            return badge("None", "")
        request = console_request.get()
        may_reset = request and allowed(request, "auth.change_user")
        reset = link("Reset", "auth_user_reset_factor", user.pk) if may_reset else ""
        return format_html("{} {}", badge("Set up", "good"), reset)

    @admin.display(description="last login", ordering="last_login")
    def last_seen(self, user: User) -> str:
        return moment(user.last_login) if user.last_login else "Never"

    def joined(self, user: User) -> str:
        return moment(user.date_joined)
