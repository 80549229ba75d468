"""A form does what its page showed, or says what has changed.

A page names the facts that its form rests on, and the form sends them back. If they differ by then, the
view does nothing and shows the page again. `console/parts/shown.html` renders both halves.

Forms about the same thing take turns, so that no other one acts between that check and the action.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from posixpath import dirname
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpRequest

from scores.background import leases
from scores.models import AuditEntry
from stores.errors import MustWait

TURN_WAIT_SECONDS = 2
"""Short, since a request that waits keeps one of the few SQL connections that pages have."""

Facts = Mapping[str, str | int]
"""By label: words that staff can read, or a `fingerprint`."""


class Change(NamedTuple):
    label: str
    old: str | None
    """None, like `new`, for a fingerprint."""
    new: str | None


class Shown:
    def __init__(self, posted: Any, facts: Facts | None = None, edits: forms.BaseForm | None = None) -> None:
        """`edits` is a form that opens with stored values, which are then facts too. Pass it unvalidated."""
        stored = stored_values(edits) if edits else {}
        self.facts = {**(facts or {}), **stored}
        sent = self.facts if posted is None else _parse(posted.get("shown"))
        before: Mapping[str, Any] = sent or {}
        self.changes = [
            Change(label, old, new) if isinstance(new, str) else Change(label, None, None)
            for label, new in self.facts.items()
            if (old := before.get(label, new)) != new
        ]
        self.is_stale = sent is None or any(before.get(label) != new for label, new in self.facts.items())
        if edits and self.changes:
            _refresh_untouched_fields(edits, before)

    @property
    def as_json(self) -> str:
        return json.dumps(self.facts)


@contextmanager
def turn(request: HttpRequest) -> Iterator[None]:
    """Around the whole view. The thing is the address without its last part, such as `scores/board/7`."""
    with ExitStack() as stack:
        if "shown" in request.POST:  # without it, a form either rests on no facts or does nothing
            thing = dirname(request.path_info.rstrip("/"))
            try:
                stack.enter_context(leases.hold(f"form:{fingerprint(thing)}", wait_seconds=TURN_WAIT_SECONDS))
            except leases.Taken:
                raise MustWait("Nothing was done: another change to this is still under way.") from None
        yield


def fingerprint(value: object) -> int:
    """For a fact that is too long to spell out."""
    return zlib.crc32(json.dumps(value, sort_keys=True).encode())


def last_action(entries: QuerySet[AuditEntry]) -> str:
    """A fact that differs even if the thing was changed and then changed back."""
    entry = entries.order_by("pk").last()
    if entry is None:
        return "none"
    what = f"{entry.get_action_display().lower()} by {entry.actor}"
    return f"{what} ({entry.reason or 'no reason given'}; entry {entry.pk} of the audit log)"


def stored_values(form: forms.BaseForm) -> dict[str, str]:
    return {
        str(field.label): _words(field, field.field.prepare_value(field.initial)) for field in _editable(form)
    }


def typed_values(form: forms.BaseForm) -> dict[str, str]:
    return {str(field.label): _words(field, field.value()) for field in _editable(form)}


class _StoredValue(forms.BoundField):
    @property
    def data(self) -> Any:
        return self.field.prepare_value(self.initial)


def _refresh_untouched_fields(form: forms.BaseForm, before: Mapping[str, Any]) -> None:
    """Or sending the form once more would undo the other person's change."""
    typed = typed_values(form)
    for field in _editable(form):
        if typed[str(field.label)] == before.get(str(field.label)):
            field.field.bound_field_class = _StoredValue


def _editable(form: forms.BaseForm) -> list[Any]:
    """Not `form[name]`, which the form would keep."""
    return [
        field.get_bound_field(form, name)
        for name, field in form.fields.items()
        if name in form.initial and not getattr(field.widget, "read_only", False)
    ]


def _words(bound: forms.BoundField, value: Any) -> str:
    """The same for a stored value and for what a browser sends back for it."""
    field = bound.field
    if describe := getattr(field, "describe", None):  # for a field that is not one value or a list of them
        return describe(value)
    if isinstance(field, forms.BooleanField):
        return "yes" if field.to_python(value) else "no"
    if isinstance(field, forms.DateTimeField):
        with suppress(ValidationError):
            value = field.to_python(value)
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S}"
    values = [str(each) for each in (value if isinstance(value, list) else [value]) if each not in (None, "")]
    if isinstance(field, forms.ChoiceField):
        choices: Any = field.choices
        values = [str(label) for key, label in choices if str(key) in values]
    return ", ".join(values) or "nothing"


def _parse(text: str | None) -> dict[str, Any] | None:
    with suppress(ValueError, TypeError, RecursionError):
        return dict(json.loads(text or ""))
    return None
