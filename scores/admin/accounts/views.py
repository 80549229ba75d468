"""Staff accounts, their ready-made groups, and lock-outs."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import admin
from django.contrib.admin.utils import unquote
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, Permission, User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, ManyToManyField, OuterRef, Q, QuerySet, Sum
from django.forms import Form, ModelForm, ModelMultipleChoiceField
from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.utils import timezone
from django.utils.html import format_html
from django_otp.plugins.otp_static.models import StaticDevice
from django_otp.plugins.otp_totp.models import TOTPDevice
from unfold import forms
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scores.admin.accounts.account_audit import Action, console_request, record
from scores.admin.shared import stale
from scores.admin.shared.base import Page, allowed, posted, require, url
from scores.admin.shared.confirmation import confirm
from scores.admin.shared.template_tags import badge, link, moment
from scores.admin.sign_in import administration
from scores.rules.text.lists import listed

VIEWING = ["view_board", "view_player", "view_event", "view_job", "view_auditentry"]
GROUPS = {
    "Viewers": VIEWING,
    "Moderators": [
        *VIEWING,
        "correct_event",
        "ban_player",
        "change_player",
        "export_player",
        "publish_window",
    ],
}
USEFUL = (
    Q(content_type__app_label__in=["players", "scores"])
    | Q(content_type__model__in=["user", "group"])
    | Q(codename__in=["view_accessattempt", "delete_accessattempt"])
)
SUPERUSER = ("is_active", "is_staff", "is_superuser")
LAST_SUPERUSER = "This is the last superuser, and nobody else could manage accounts. Make another one first."

admin.site.unregister([User, Group, StaticDevice, TOTPDevice])  # django-otp's pages would show the secrets


def create_groups(using: str, **_: Any) -> None:
    """After migrating. Once there are staff, the groups are theirs to change, rename or delete."""
    if User.objects.using(using).exists():
        return
    permissions = Permission.objects.using(using).filter(content_type__app_label__in=["players", "scores"])
    for name, codenames in GROUPS.items():
        group, created = Group.objects.using(using).get_or_create(name=name)
        if created:
            group.permissions.set(permissions.filter(codename__in=codenames))


class Checkboxes:
    """Offers groups, and the permissions that open something here, as a plain list to tick."""

    def formfield_for_manytomany(self, db_field: ManyToManyField, *args: Any, **kwargs: Any) -> Any:
        choices = Permission.objects.filter(USEFUL).order_by(
            "-content_type__app_label", "content_type__model", "codename"
        )
        field: Any = ModelMultipleChoiceField(
            choices if db_field.related_model is Permission else Group.objects.all(),
            required=False,
            widget=UnfoldAdminCheckboxSelectMultipleWidget,
        )
        field.label_from_instance = lambda choice: choice.name
        return field


class StaffAdmin(ModelAdmin):
    """Django's own pages for accounts and groups, with the console's checks."""

    noun: str
    change_form_before_template = "console/parts/shown_in_admin_form.html"
    actions: Any = None  # deleting several at once could take every superuser

    def change_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        with stale.turn(request):  # outside Django's transaction
            return super().change_view(request, *args, **kwargs)

    def deletion_page(self, obj: Any) -> dict[str, Any]:
        """The `lines`, `facts` and any `obstacle` for `confirm`."""
        raise NotImplementedError

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        """In place of Django's own page, which lists rows of tables and not what staff will lose."""
        require(request, f"auth.delete_{self.opts.model_name}")
        with stale.turn(request), transaction.atomic():
            obj = self.get_object(request, unquote(object_id))
            if obj is None:
                raise Http404

            def remove() -> str:
                self.delete_model(request, obj)
                return f"The {self.noun} is deleted."

            done = url(f"auth_{self.opts.model_name}_changelist")
            back = url(f"auth_{self.opts.model_name}_change", obj.pk)
            return confirm(
                request,
                Form(posted(request)),
                remove,
                title=f"Delete {self.noun}",
                subject=str(obj),
                crumbs=[(f"{self.noun.capitalize()}s", done), (str(obj), back)],
                back=back,
                done=done,
                danger=True,
                **self.deletion_page(obj),
            )


class CheckedForm(ModelForm):
    """Brings `stale` to Django's own forms."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        is_new = self.instance.pk is None
        if is_new:  # so that its first values are among its edits
            self.initial = {
                **{field.name: None for field in self.instance._meta.get_fields()},
                **self.initial,
            }
        self.shown = stale.Shown(self.data if self.is_bound and not is_new else None, edits=self)

    def clean(self) -> Any:
        if self.shown.is_stale:
            raise ValidationError("Check the values below, and save again.")
        return super().clean()

    def edits(self) -> dict[str, tuple[str | int, str]]:
        """The old and new value under each label."""
        stored, typed = self.shown.facts, stale.typed_values(self)
        return {label: (stored[label], new) for label, new in typed.items() if new != stored[label]}


class AccountForm(CheckedForm, forms.UserChangeForm):
    def clean(self) -> Any:
        if not all(self.cleaned_data.get(right) for right in SUPERUSER) and is_last_superuser(self.instance):
            raise ValidationError(LAST_SUPERUSER)
        return super().clean()


class NewAccountForm(CheckedForm, forms.UserCreationForm):
    pass


class GroupForm(CheckedForm):
    def clean_name(self) -> str:
        if "name" in self.changed_data and (obstacle := _obstacle_to_losing(self.instance.name)):
            raise ValidationError(obstacle)
        return self.cleaned_data["name"]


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


def _obstacle_to_losing(group_name: str) -> str | None:
    if any(role == group_name for _, role in settings.OIDC_ROLES):
        return f"OIDC_ROLES gives {group_name} to those who use single sign-on. Take it out of there first."
    return None


def locked_out() -> QuerySet[AccessAttempt, Any]:
    """The pairs of a name and an address."""
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    pairs = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    return pairs.filter(failures__gte=settings.AXES_FAILURE_LIMIT)


@admin.register(User)
class UserAdmin(Checkboxes, auth_admin.UserAdmin, StaffAdmin):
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


@admin.register(Group)
class GroupAdmin(Checkboxes, auth_admin.GroupAdmin, StaffAdmin):
    noun = "group"
    form = GroupForm

    def save_related(self, request: HttpRequest, form: Any, *args: Any, **kwargs: Any) -> None:
        super().save_related(request, form, *args, **kwargs)
        if changes := form.edits():
            record(Action.CHANGE_GROUP, group=form.instance.name, changes=changes)

    def deletion_page(self, obj: Group) -> dict[str, Any]:
        members = listed(list(obj.user_set.order_by("username").values_list("username", flat=True)))
        return {
            "lines": [
                f"These accounts lose the rights that only this group gives them: {members}."
                if members
                else "No account is in this group."
            ],
            "facts": {"Name": obj.name, "Its members": members or "nobody"},
            "obstacle": _obstacle_to_losing(obj.name),
        }

    def delete_model(self, request: HttpRequest, obj: Group) -> None:
        record(Action.CHANGE_GROUP, group=obj.name, deleted=True)
        super().delete_model(request, obj)


@admin.register(AccessAttempt)
class FailedLoginAdmin(ModelAdmin):
    """Deleting a row lifts its lock-out."""

    list_display = fields = ["username", "ip_address", "failures_since_start", "last_failure"]

    @admin.display(ordering="attempt_time")
    def last_failure(self, attempt: AccessAttempt) -> str:
        return moment(attempt.attempt_time)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        context["subtitle"] = context["original"].username
        return super().render_change_form(request, context, *args, **kwargs)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """An attempt calls itself by its time alone."""
        _, *rest = super().get_deleted_objects(objs, request)
        lines = [
            f"The failed logins of {each.username} from {each.ip_address}, and any lock-out that they caused"
            for each in objs
        ]
        return lines, *rest

    def delete_model(self, request: HttpRequest, obj: AccessAttempt) -> None:
        self.delete_queryset(request, AccessAttempt.objects.filter(pk=obj.pk))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[AccessAttempt]) -> None:
        for attempt in queryset.filter(username__in=User.objects.values("username")):
            record(Action.LIFT_LOCK_OUT, account=attempt.username, address=attempt.ip_address)
        queryset.delete()
