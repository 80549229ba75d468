"""Which field of an event each column holds. A tie-break or a family counts as a field."""

import re
import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence

from scores.imports import dates
from scores.imports.headings import (
    HEADING_LENGTH,
    PLAIN,
    headed,
    headings_of,
    hinted,
    letter_of,
    likeness_to_header,
    misspelt,
    name_of,
    named,
)
from scores.imports.numbers import is_no_result
from scores.imports.tables import bad_line
from scores.rules.api.refusals import Refusal, invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import column_letters
from scores.rules.scoring.events import Submission

SKIPPED = "#"
"""Starts the heading of a column to leave out."""
METADATA_KEY = "metadata."
"""Starts the name of a field that is one key of the board's `row_metadata`."""
FAMILY = "segment."
"""Starts the name of a field that holds the values of one family of segments."""
COMMAND_ADVICE = " Say which is which, with "
LISTED_HEADINGS = 40
_A_SCORE = re.compile(r"\W?\d[\d\Whms]*")


def as_arguments(columns: Mapping[str, str]) -> str:
    """Ready to paste into a shell."""
    return " ".join(f"--column {field}={name and shlex.quote(name)}" for field, name in columns.items())


class Fields:
    """Those that a file for this board can have, and the headings that were chosen for some of them."""

    def __init__(self, board: BoardRules, chosen: Mapping[str, str]) -> None:
        self.board, tiebreaks = board, [tiebreak.name for tiebreak in board.tiebreaks]
        self.required = ["user_id", "points", *([] if board.scoring.adds else tiebreaks)]
        unused = ["tiebreaks"] if board.teams else ["tiebreaks", "team"]
        others = [field for field in Submission.model_fields if field not in unused]
        self.families = [FAMILY + family for family in board.families]
        keys = {key: METADATA_KEY + key for key in board.row_metadata or ()}
        self.names = list(
            dict.fromkeys(["user_id", "points", *tiebreaks, *others, *self.families, *keys.values()])
        )
        # Any other meaning of a heading comes before a family's.
        families = {family: FAMILY + family for family in board.families if family != "rank"}
        spellings = families | keys | {field: field for field in self.names} | {"score": "points"}
        self.by_letters = {
            letters: field for spelling, field in spellings.items() if (letters := column_letters(spelling))
        }
        self.chosen: dict[str, str] = {}
        for name, heading in chosen.items():
            if (field := self._named(name.removeprefix("tiebreaks."))) is None:
                raise invalid("--column", f"{name[:100]!r} is none of the fields {', '.join(self.names)}")
            self.chosen[field] = heading.strip()[:HEADING_LENGTH]
        if chosen and not board.segments:
            self.chosen.setdefault("segment", "")

    def places(self, headings: Sequence[str]) -> dict[str, list[int]]:
        """For each field that these headings have, every column that claims it."""
        places = defaultdict[str, list[int]](list)
        places |= {field: found for field, name in self.chosen.items() if (found := named(name, headings))}
        taken = {place for found in places.values() for place in found}
        for place, heading in enumerate(headings):
            field = self._named(heading)
            if field and field not in self.chosen and place not in taken and not heading.startswith(SKIPPED):
                places[field].append(place)
        return dict(places)

    def is_header(self, cells: Sequence[object]) -> bool:
        """A column that is named by its letter does not count, since every line has it."""
        headings = headings_of(cells)
        found = self.places(headings).items()
        return (
            len({at[0] for field, at in found if headed(self.chosen.get(field, headings[at[0]]), headings)})
            > 1
        )

    def proposal(self, headings: Sequence[str], first_values: Sequence[object]) -> dict[str, str]:
        """A column for each field that lacks one, where a heading or a first value makes it plain."""
        places = self.places(headings)
        if "user_id" not in places and "name" not in self.chosen:
            places.pop("name", None)  # it may be all that tells the players apart
        taken = {place for found in places.values() for place in found}
        free = {
            place: column_letters(heading)
            for place, heading in enumerate(headings)
            if place not in taken and not heading.startswith(SKIPPED)
        }
        cells = dict(enumerate(first_values))
        dated = [place for place in free if dates.is_date(cells.get(place), headings[place])]
        unheaded = [at for at in free if not headings[at] and any(map(str.isalpha, str(cells.get(at, ""))))]
        proposed = {}
        tiebreaks = [tiebreak.name for tiebreak in self.board.tiebreaks]
        for field in ["occurred_at", *["team"] * self.board.teams, *tiebreaks, "user_id", "points"]:
            found = [place for word in PLAIN.get(field, ()) for place in free if free[place] == word]
            found += [place for place in free if misspelt(free[place], [column_letters(field)])]
            found += {"occurred_at": dated, "user_id": unheaded}.get(field, [])
            found = [place for place in found if place in free]
            if found and field not in places and field not in self.chosen:
                proposed[field] = name_of(found[0], headings)
                del free[found[0]]
        return {field: proposed[field] for field in self.names if field in proposed}

    def _named(self, text: str) -> str | None:
        return text if text in self.families else self.by_letters.get(column_letters(text))


class Columns:
    """`time_decides` says that the result depends on when each row happened."""

    def __init__(
        self,
        fields: Fields,
        line: int,
        headings: Sequence[str],
        first_values: Sequence[object],
        time_decides: bool,
    ) -> None:
        self._fields, self._line, self._headings = fields, line, headings
        self._proposal = fields.proposal(headings, first_values)
        self.places = self._one_place_each(fields.places(headings))
        self.headings = {field: headings[place] or letter_of(place) for field, place in self.places.items()}
        others = {at: text for at, text in enumerate(headings) if text and at not in self.places.values()}
        self._ranks = [place for place, heading in others.items() if column_letters(heading) == "rank"]
        self.left_out = [place for place in others if place not in self._ranks]
        self.unknown = [others[place] for place in self.left_out if not others[place].startswith(SKIPPED)]
        self._last = max([*others, *self.places.values()])
        for field, name in fields.chosen.items():
            if name and field not in self.places:
                raise self._refusal(f"the header has no column {name!r}", field)
        if missing := [field for field in fields.required if field not in self.places]:
            raise self._refusal(f"the header has no column {' or '.join(missing)}", *missing)
        if self._is_a_result():
            raise bad_line(
                line, "seems to be a result, not a header. Add one, or name the points by their heading"
            )
        for heading in [] if fields.chosen else self.unknown:
            if meant := self._mistaken_for(heading):
                cause = (
                    f"is not a known field; rename it to {meant}, or to {SKIPPED}{heading} to leave it out"
                )
                self._proposal[meant] = heading
                raise self._refusal(cause, column=heading)
        for field, name in self._proposal.items():
            if field != "occurred_at" or time_decides:
                cause = f"seems to hold {field}, on which the result depends"
                raise self._refusal(f"{cause}; use --column {field}= if it does not", column=name)

    def pick(self, line: int, cells: Sequence[object]) -> dict[str, object]:
        """The row's filled cells, by field."""
        for place in range(self._last + 1, len(cells)):
            if cells[place] != "":
                cause = (
                    f"{str(cells[place])[:100]!r} has no heading; is a separator inside a value not quoted?"
                )
                raise bad_line(line, cause, letter_of(place))
        return {field: cells[at] for field, at in self.places.items() if at < len(cells) and cells[at] != ""}

    def is_implied(self, field: str) -> bool:
        """Whether an optional field got its column by its heading alone, while others were chosen."""
        fields = self._fields
        return bool(fields.chosen) and field in self.places.keys() - {*fields.chosen, *fields.required}

    def has_rank(self, cells: Sequence[object]) -> bool:
        return any(place < len(cells) and cells[place] != "" for place in self._ranks)

    def _one_place_each(self, claims: Mapping[str, list[int]]) -> dict[str, int]:
        fields = self._fields
        for field, (first, *others) in claims.items():
            if others and (not fields.chosen or field in fields.chosen or field in fields.required):
                one, other = (name_of(place, self._headings) for place in (first, others[0]))
                raise self._refusal(f"holds {field}, as column {one} does", field, column=other)
        return {field: first for field, (first, *others) in claims.items() if not others}

    def _is_a_result(self) -> bool:
        """Letters fit any line, so in a file without a header they would lose the one taken for it."""
        points = self._headings[self.places["points"]]
        if not points or headed(self._fields.chosen.get("points", points), self._headings):
            return False
        has_plain_heading = likeness_to_header(self._headings)[0]
        return not has_plain_heading and (is_no_result(points) or bool(_A_SCORE.fullmatch(points)))

    def _mistaken_for(self, heading: str) -> str | None:
        """A field that the file lacks, and that this column may well hold."""
        lacking = {
            letters: field for letters, field in self._fields.by_letters.items() if field not in self.places
        }
        if close := misspelt(heading, lacking):
            return lacking[close]
        return next((field for field in hinted(heading) if field in lacking.values()), None)

    def _refusal(self, cause: str, *in_doubt: str, column: str | None = None) -> Refusal:
        found = ", ".join(map(repr, list(filter(None, self._headings))[:LISTED_HEADINGS]))
        chosen = {field: name for field, name in self._fields.chosen.items() if name or field != "segment"}
        advice = as_arguments(chosen | dict.fromkeys(in_doubt, "HEADING") | self._proposal)
        return bad_line(
            self._line, f"{cause}. The headings found are {found}.{COMMAND_ADVICE}{advice}", column
        )
