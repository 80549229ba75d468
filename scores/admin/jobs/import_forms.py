"""The options of an import, as staff choose them before and after a file is checked."""

import re
from typing import Any

from django import forms
from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils.text import capfirst

from scores.imports.columns import COMMAND_ADVICE, Fields
from scores.imports.headings import letter_of, name_of
from scores.models import Job
from scores.rules.api.refusals import Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.text.lists import listed
from stores import clock

LIMIT = settings.LEADERBOARD_UPLOAD_BYTES
TOO_BIG = f"A file can have at most {filesizeformat(LIMIT)} here. The command import_scores takes any size."


def _choice(label: str, choices: dict[str, str], help_text: str = "") -> forms.TypedChoiceField:
    return forms.TypedChoiceField(
        label=label, choices=list(choices.items()), help_text=help_text, required=False, empty_value=None
    )


class OptionsForm(forms.Form):
    window = forms.CharField(
        required=False,
        empty_value=None,
        help_text="For totals, and for rows without a time: the window that they belong to, such as 2026-05.",
    )
    totals = forms.BooleanField(
        label="The rows are totals",
        required=False,
        help_text="Each is a player's score as it should now be in that window.",
    )
    repeats = _choice(
        "Repeats",
        {
            "": "Refuse them",
            "count": "Count them: they are new results",
            "skip": "Skip them: they are the same",
        },
        "Rows without a time or an id that equal rows of an earlier, different file.",
    )
    date_order = _choice(
        "Dates",
        {
            "": "Refuse them if unclear",
            "day-first": "Day first: 03/04 is 3 April",
            "month-first": "Month first: 03/04 is March 4",
            "unix": "Unix: seconds since 1970",
            "serial": "Serial: a spreadsheet's days since 1900",
        },
    )

    def __init__(self, board: BoardRules, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.board = board

    def clean_window(self) -> str | None:
        """Fixed now, so that "previous" means the same window to the check and to the import."""
        window = self.cleaned_data["window"]
        try:
            return window and self.board.find_span(window, clock.now()).id
        except Refusal as refusal:
            raise forms.ValidationError(f"{capfirst(refusal.cause)}.") from None

    def clean_totals(self) -> bool:
        if self.cleaned_data["totals"] and self.cleaned_data.get("window", "refused") is None:
            self.add_error("window", "Say which window the totals are of.")
        return self.cleaned_data["totals"]


class UploadForm(OptionsForm):
    file = forms.FileField(
        max_length=255,
        widget=forms.FileInput(
            {"accept": ".csv,.tsv,.txt,.xlsx", "data-limit": LIMIT, "data-too-big": TOO_BIG}
        ),
        help_text=f"CSV or xlsx, up to {filesizeformat(LIMIT)}.",
    )
    field_order = ["file"]

    def clean_file(self) -> Any:
        if self.cleaned_data["file"].size > LIMIT:
            raise forms.ValidationError(TOO_BIG)
        return self.cleaned_data["file"]

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in self.cleaned_data.items() if name != "file"}


class RecheckForm(OptionsForm):
    """Adds a field for each heading, and the options that only some files turn out to need."""

    decimal_mark = _choice(
        "Decimal mark",
        {"": "Refuse numbers if unclear", "point": "Point: 1,200 is 1200", "comma": "Comma: 1,200 is 1.2"},
    )
    keep_sum_row = forms.BooleanField(
        label="Keep a sum row",
        required=False,
        help_text="A row that equals the sum of the others is a player's.",
    )

    keep_similar_ids = forms.BooleanField(
        label="Keep similar ids",
        required=False,
        help_text="Ids that differ only in what cannot be seen belong to different players.",
    )
    again = forms.BooleanField(
        label="Import again",
        required=False,
        help_text="This file was imported before, and is now read for other results.",
    )

    def __init__(self, job: Job, data: Any = None) -> None:
        super().__init__(job.board.rules, data, initial=job.options)
        if self.board.families:
            names = listed([segment.replace("*", "VALUE") for segment in self.board.segments])
            hint = f"For rows that name none. This board has {names}."
            self.fields["segment"] = forms.CharField(required=False, help_text=hint)
        elif self.board.segments:
            segments = {"": "None"} | {segment: segment for segment in self.board.segments}
            self.fields["segment"] = _choice("Segment", segments, "For rows that name none.")
        if job.sheets:  # by number, since a job keeps its options, and a sheet may be named after a player
            sheets = {f"#{number}": title for number, title in enumerate(job.sheets, 1)}
            self.fields = {"sheet": _choice("Sheet", {"": "The only one with scores"} | sheets)} | self.fields
        self.option_names = list(self.fields)
        self.event_fields = Fields(self.board, job.options.get("columns", {}))
        self.headings = {
            f"column_{place}": name_of(place, job.headings) for place in range(len(job.headings))
        }
        held = {places[0]: field for field, places in self.event_fields.places(job.headings).items()}
        choices = {"": "Leave it out"} | {field: field for field in self.event_fields.names}
        for place, name in enumerate(self.headings):
            self.fields[name] = _choice(job.headings[place] or f"Column {letter_of(place)}", choices)
            self.fields[name].initial = held.get(place)

    def column_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.headings]

    def option_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.option_names]

    def clean(self) -> None:
        if "sheet" in self.changed_data or not self.headings:  # its columns are still to be read
            self.columns = {}
            return
        self.columns = dict.fromkeys(self.event_fields.names, "")
        for name, heading in self.headings.items():
            if field := self.cleaned_data.get(name):
                if self.columns[field]:
                    self.add_error(name, f"The column {self.columns[field]} holds {field} already.")
                self.columns[field] = heading
        if missing := [field for field in self.event_fields.required if not self.columns[field]]:
            self.add_error(None, f"Choose the column that holds {', and the one for '.join(missing)}.")

    def options(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.option_names} | {"columns": self.columns}


_FIELD_OF_FLAG = {"dates": "date_order"}
_FLAG = re.compile(r"--(?P<flag>[a-z][a-z-]+)(?: (?P<value>[a-z-]+))?")


def in_console_words(message: str) -> str:
    """The importer's advice names the command's options, for each of which the form has a control."""

    def control(found: re.Match[str]) -> str:
        flag, value = found["flag"], found["value"]
        field = RecheckForm.base_fields.get(_FIELD_OF_FLAG.get(flag, flag.replace("-", "_")))
        if field is None and flag != "sheet":
            return found[0]
        label = field.label if field else "Sheet"
        if choice := dict(getattr(field, "choices", ())).get(value):
            return f"“{label}: {choice.partition(':')[0]}”"
        return f"“{label}” {value or ''}".rstrip()

    message = re.sub(r"--column [\w.-]+=", "“Leave it out”", message.partition(COMMAND_ADVICE)[0])
    message = re.sub(r"undo_import \S+ \d+", "“Undo” on the board's Import tab", message)
    return _FLAG.sub(control, message)
