"""What the pages of accounts and of groups share."""

from typing import Any

from django.contrib.admin.utils import unquote
from django.contrib.auth.models import Group, Permission
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ManyToManyField, Q
from django.forms import Form, ModelForm, ModelMultipleChoiceField
from django.http import Http404, HttpRequest, HttpResponse
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from scores.admin.shared import stale
from scores.admin.shared.base import posted, require, url
from scores.admin.shared.confirmation import confirm

USEFUL = (
    Q(content_type__app_label__in=["players", "scores"])
    | Q(content_type__model__in=["user", "group"])
    | Q(codename__in=["view_accessattempt", "delete_accessattempt"])
)


class StaffAdmin(ModelAdmin):
    """Django's own pages for accounts and groups, with the console's checks."""

    noun: str
    change_form_before_template = "console/parts/shown_in_admin_form.html"
    actions: Any = None  # deleting several at once could take every superuser

    def formfield_for_manytomany(self, db_field: ManyToManyField, *args: Any, **kwargs: Any) -> Any:
        """Offers groups, and the permissions that open something here, as a plain list to tick."""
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
