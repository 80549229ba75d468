"""Failed logins, and the lock-outs that they cause."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.http import HttpRequest
from django.utils import timezone
from unfold.admin import ModelAdmin

from scores.actions.accounts.account_audit import Action, record
from scores.admin.shared.template_tags import moment


def locked_out() -> QuerySet[AccessAttempt, Any]:
    """The pairs of a name and an address."""
    recent = AccessAttempt.objects.filter(attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME)
    pairs = recent.values("username", "ip_address").annotate(failures=Sum("failures_since_start"))
    return pairs.filter(failures__gte=settings.AXES_FAILURE_LIMIT)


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
