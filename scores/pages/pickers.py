"""The links to a board's other periods, windows and segments. Only a family's values need a read."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from scores.pages.query import PageQuery
from scores.pages.tables import in_words
from scores.pages.timing import period_title
from scores.queries.ranks.rankings import Selection
from scores.queries.ranks.segment_search import in_family
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.periods import Period, Span, span_at
from scores.rules.windows.times import Micros

LISTED_VALUES = 30


class Choice(NamedTuple):
    label: str
    link: str
    is_chosen: bool
    players: str = ""


@dataclass
class SegmentPicker:
    label: str
    declared: list[Choice]
    form_fields: dict[str, Any]
    family: str | None = None
    values: list[Choice] = field(default_factory=list)
    has_more: bool = False


def periods(board: BoardRules, span: Span, query: PageQuery) -> list[Choice]:
    return [
        Choice(period_title(board, each), _link_to_current(board, each, query), each == span.period)
        for each in board.periods
    ]


def earlier(board: BoardRules, span: Span, query: PageQuery) -> str | None:
    before = board.span_before(span)
    return query.link(window=before.id) if before else None


def later(board: BoardRules, span: Span, query: PageQuery, now: Micros) -> str | None:
    current = board.find_span(span.period, now)
    if span.start >= current.start:
        return None
    following = span_at(span.period, board.calendar, span.end)
    return (
        _link_to_current(board, span.period, query)
        if following == current
        else query.link(window=following.id)
    )


def _link_to_current(board: BoardRules, period: Period, query: PageQuery) -> str:
    """Not by its id, so that a page which is left open moves on to the next window."""
    if period == board.periods[0]:
        return query.link(window=None)
    return query.link(window=period, view=None if query.view == "group" else query.lasting.get("view"))


def views(board: BoardRules, span: Span, query: PageQuery) -> list[Choice]:
    on_teams, on_group = query.view == "teams" or query.team is not None, query.view == "group"
    found = [Choice("Players", query.link(view=None, team=None), not (on_teams or on_group))]
    if board.league and query.player and span.period == board.periods[0]:
        found.append(Choice("Group", query.link(view="group", team=None, segment=None), on_group))
    if board.teams:
        found.append(Choice("Teams", query.link(view="teams", segment=None, player=None), on_teams))
    return found


def segment_title(segment: str | None) -> str:
    if segment is None:
        return "Everyone"
    family, colon, value = segment.partition(":")
    return f"{in_words(family)}: {value}" if colon else segment


def segment_picker(board: BoardRules, span: Span, query: PageQuery) -> SegmentPicker:
    def choice(label: str, segment: str | None, players: str = "") -> Choice:
        return Choice(label, query.link(segment=segment), segment == query.segment, players)

    declared = [choice(segment_title(each), each) for each in (None, *board.declared_segments)]
    picker = SegmentPicker(segment_title(query.segment), declared, query.lasting)
    if board.families:
        wanted = query.family or (query.segment or "").partition(":")[0]
        picker.family = wanted if wanted in board.families else board.families[0]
        found = in_family(Selection(board, span.id), picker.family, query.find.strip(), LISTED_VALUES + 1)
        picker.has_more = len(found) > LISTED_VALUES
        picker.values = [
            choice(segment.partition(":")[2], segment, f"{found[segment]:,}")
            for segment in sorted(found)[:LISTED_VALUES]
        ]
    return picker
