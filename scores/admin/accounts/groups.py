"""Groups of staff."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group
from django.core.exceptions import ValidationError
from django.http import HttpRequest

from scores.actions.accounts.account_audit import Action, record
from scores.admin.accounts.staff_admin import CheckedForm, StaffAdmin
from scores.rules.text.lists import listed

admin.site.unregister(Group)


class GroupForm(CheckedForm):
    def clean_name(self) -> str:
        if "name" in self.changed_data and (obstacle := _obstacle_to_losing(self.instance.name)):
            raise ValidationError(obstacle)
        return self.cleaned_data["name"]


def _obstacle_to_losing(group_name: str) -> str | None:
    if any(role == group_name for _, role in settings.OIDC_ROLES):
        return f"OIDC_ROLES gives {group_name} to those who use single sign-on. Take it out of there first."
    return None


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, StaffAdmin):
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
