"""The fields of the board form for which Django has none."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms

from scores.rules import limits
from scores.rules.boards.board_settings import Tiebreak, choice_labels
from scores.rules.scoring.numbers import DURATION, seconds_of


class ListField(forms.CharField):
    """Words with commas between."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> Any:
        text = super().to_python(self.prepare_value(value)) or ""
        return [word for part in text.split(",") if (word := part.strip())]

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.to_python(initial), data)


class BoardsField(ListField):
    """Slugs and patterns. `console/parts/field.html` puts a picker beside it."""

    offers_boards = True

    def __init__(self, label: str) -> None:
        hint = (
            "Slugs, with commas between. A pattern such as track-* covers each board whose slug starts so,"
            " later ones too. Leave it empty for every board."
        )
        super().__init__(label=label, required=False, help_text=hint)


class PointsField(forms.DecimalField):
    """A number, or seconds written as 1:23.456."""

    widget = forms.TextInput
    default_error_messages = {"invalid": "Enter a number such as 83.456, or a duration such as 1:23.456."}

    def to_python(self, value: Any) -> Any:
        found = DURATION.fullmatch(str(value).strip())
        return seconds_of(found) if found else super().to_python(value)

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.to_python(initial), data)


class TiebreaksField(forms.MultiValueField):
    """A row of cells for each tie-break that a board may have. A row without a name is not used."""

    COLUMNS = tuple(Tiebreak.model_fields)

    def __init__(self, **options: Any) -> None:
        cells = {
            f"{row}_{column}": self._cell(row, column)
            for row in range(1, limits.TIEBREAKS + 1)
            for column in self.COLUMNS
        }
        widget = forms.MultiWidget({name: cell.widget for name, cell in cells.items()})
        super().__init__(list(cells.values()), widget=widget, require_all_fields=False, **options)

    @classmethod
    def cells_of(cls, tiebreaks: Sequence[Tiebreak]) -> list[Any]:
        unused = [Tiebreak.model_construct(name="")] * (limits.TIEBREAKS - len(tiebreaks))
        return [getattr(row, column) for row in (*tiebreaks, *unused) for column in cls.COLUMNS]

    def compress(self, data_list: Sequence[Any]) -> list[Mapping[str, Any]]:
        width = len(self.COLUMNS)
        rows = [
            dict(zip(self.COLUMNS, data_list[at : at + width], strict=True))
            for at in range(0, len(data_list), width)
        ]
        return [row for row in rows if row["name"]]

    def describe(self, cells: Sequence[Any]) -> str:
        rows = self.compress(cells)
        return "; ".join(", ".join(map(str, row.values())) for row in rows) or "nothing"

    @staticmethod
    def _cell(row: int, column: str) -> forms.Field:
        cell: forms.Field
        if column == "name":
            cell = forms.CharField(required=False)
            cell.widget.attrs["placeholder"] = f"Name of tie-break {row}"
        elif column == "decimals":
            places = [(n, f"{n} decimal place{'s' * (n != 1)}") for n in range(limits.DECIMALS + 1)]
            cell = forms.TypedChoiceField(choices=places, coerce=int, required=False)
        else:
            cell = forms.ChoiceField(choices=choice_labels(column), required=False)
        cell.widget.attrs["aria-label"] = f"Tie-break {row}: {column}"
        return cell
