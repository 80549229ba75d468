"""The rules of a board, by brute force: what every read must answer.

It is written from the API's contract and imports nothing from the product, so
the two cannot share a mistake. Every read starts again from the list of events.

    model = Model({"slug": "laps", "operator": "best", "order": "asc"})
    model.submit({"event_id": "e1", "user_id": "kai", "points": 61, "occurred_at": "..."})
    model.standings("2026-05").rows
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import count
from zoneinfo import ZoneInfo

LARGEST_SCORE = 2**53 - 1
BEFORE_EVERYTHING = datetime.min.replace(tzinfo=UTC)
DEFAULTS = {
    "operator": "sum",
    "order": "desc",
    "ties": "shared",
    "decimals": 0,
    "tiebreaks": [],
    "min_events": 1,
    "row_metadata": None,
    "periods": ["monthly"],
    "timezone": "UTC",
    "day_starts": "00:00",
    "week_starts": "monday",
    "segments": [],
    "teams": False,
    "membership": "event",
    "league": None,
    "sources": None,
    "starts_at": None,
    "ends_at": None,
    "min_points": None,
    "max_points": None,
}


def moment(time):
    return datetime.fromisoformat(time) if isinstance(time, str) else time


def number(value):
    return value if isinstance(value, int) else Decimal(str(value))


def window_of(period, time, timezone="UTC", day_starts="00:00", week_starts="monday"):
    """Not for a time at which the clocks repeat the start of a day."""
    utc, local = moment(time).astimezone(UTC), moment(time).astimezone(ZoneInfo(timezone))
    local = week = local.date() - timedelta(days=f"{local:%H:%M}" < day_starts)
    while f"{week:%A}".lower() != week_starts:
        week -= timedelta(days=1)
    return {
        "minutely": f"{utc:%Y-%m-%dT%H:%M}Z",
        "hourly": f"{utc:%Y-%m-%dT%H}Z",
        "daily": f"{local:%Y-%m-%d}",
        "weekly": f"{week:%G-W%V}",
        "monthly": f"{local:%Y-%m}",
        "yearly": f"{local:%Y}",
        "all_time": "all",
    }[period]


@dataclass(frozen=True)
class Team:
    """In the place of a segment."""

    name: str


def segments_of(body):
    sent = body.get("segment") or []
    return frozenset(
        [*([sent] if isinstance(sent, str) else sent), *map(Team, filter(None, [body.get("team")]))]
    )


@dataclass
class Event:
    user_id: str
    points: int | Decimal
    tiebreaks: dict
    metadata: dict
    occurred_at: datetime
    segments: frozenset
    windows: list[str]
    verified: bool
    revoked: bool = False
    erased_from: frozenset = frozenset()

    @property
    def values(self):
        return (self.points, *self.tiebreaks.values())

    @property
    def state(self):
        return "revoked" if self.revoked else "counted" if self.verified else "unverified"


@dataclass(frozen=True)
class Row:
    """A field is None if the board's rows leave it out."""

    rank: int
    user_id: str
    score: int | Decimal
    tiebreaks: dict | None = None
    occurred_at: datetime | None = None
    metadata: dict | None = None
    reached_at: datetime = field(default=BEFORE_EVERYTHING, compare=False, repr=False)
    events: int = field(default=0, compare=False, repr=False)

    @classmethod
    def of_reply(cls, item):
        shown = item.get("tiebreaks"), moment(item.get("occurred_at")), item.get("metadata")
        return cls(item["rank"], item["user_id"], item["score"], *shown)

    @property
    def values(self):
        return (self.score, *(self.tiebreaks or {}).values())

    def erased(self, anonymous_id):
        return replace(self, user_id=anonymous_id, metadata=self.metadata and {})


def rows_of(items):
    return [Row.of_reply(item) for item in items]


def rank_rows(rows, merit, ties):
    """Put rows in board order, and number them by the tie rule."""

    def place(row):
        reached_at = row.reached_at if ties == "first" else BEFORE_EVERYTHING
        return merit(row), reached_at, row.user_id.encode()

    ordered = sorted(rows, key=place)
    scores = [row.values for row in ordered]
    distinct = list(dict.fromkeys(scores))
    rank = {
        "shared": lambda index: scores.index(scores[index]) + 1,
        "dense": lambda index: distinct.index(scores[index]) + 1,
        "first": lambda index: index + 1,
    }[ties]
    return [replace(row, rank=rank(index)) for index, row in enumerate(ordered)]


@dataclass
class Standings:
    """One window and segment, live or published."""

    rows: list[Row]
    unranked: list[Row]
    """Those with too few events."""
    ties: str
    player_of: Callable = field(default=str, compare=False)
    """The id that an id stands for now."""

    def progress(self, user_id):
        """The events and score of a player who has no rank."""
        theirs = (row for row in self.unranked if self.player_of(row.user_id) == self.player_of(user_id))
        return next(((row.events, row.score) for row in theirs), (0, None))

    def behind(self, user_id):
        return [row for row in self.rows if row.rank > self.row(user_id).rank]

    def overtaken(self, user_id, before):
        if not before.row(user_id):
            return []
        were_behind = {row.user_id for row in before.behind(user_id)}
        return [row for row in self.behind(user_id) if row.user_id not in were_behind]

    def row(self, user_id):
        return next(
            (row for row in self.rows if self.player_of(row.user_id) == self.player_of(user_id)), None
        )

    def page(self, offset=0, limit=10):
        return self.rows[offset : offset + limit]

    def neighbours(self, user_id, around):
        index = self.rows.index(self.row(user_id))
        return self.rows[max(0, index - around) : index + around + 1]

    def top_percent(self, user_id):
        ahead = sum(row.rank < self.row(user_id).rank for row in self.rows)
        return math.ceil(Fraction(100 * (ahead + 1), len(self.rows)) * 10_000) / 10_000

    def lookup(self, user_ids):
        """The rows found, each with its rank among them, and the ids that are missing."""
        wanted = list(map(self.row, user_ids))
        found = [row for row in self.rows if row in wanted]
        ranks = [row.rank for row in found]
        counted = sorted(set(ranks)) if self.ties == "dense" else ranks
        missing = [user_id for user_id in dict.fromkeys(user_ids) if not self.row(user_id)]
        return [(row, counted.index(row.rank) + 1) for row in found], missing

    def players_between(self, low, high):
        return sum(low <= row.score <= high for row in self.rows)


class Model:
    """One board. Boards of one service share `banned`, since a ban covers them all."""

    def __init__(self, settings=None, banned=None):
        self.settings = DEFAULTS | (settings or {})
        self.banned = set() if banned is None else banned
        self.anonymous_ids = {}  # by the erased id, until that comes back
        self.merged = {}  # a merged id -> the id that it stands for
        self.events = {}  # by event id, in order of arrival
        self.versions = {}  # window -> for each version, {segment: Standings}
        self.columns = [self.settings, *self.settings["tiebreaks"]]  # the score, then the tie-breaks
        self.largest_sent = 0
        self.due_a_seat, self.steps = {}, count()  # window -> player -> when
        self.pruned_before = BEFORE_EVERYTHING  # it decides what is refused, and no event is forgotten

    def submit(self, body, now=None):
        """Take an event as the API is sent it. Answers with the reply's status or error code."""
        user_id, points, segment = str(body["user_id"]), number(body["points"]), segments_of(body)
        sent_id, user_id = user_id, self.player_of(user_id)
        sent_time, given = moment(body.get("occurred_at")), body.get("tiebreaks") or {}
        tiebreaks = {each["name"]: number(given.get(each["name"], 0)) for each in self.settings["tiebreaks"]}
        if sent_time and sent_time < self.pruned_before:
            return "too_old"
        if known := self.events.get(body["event_id"]):
            original = (
                user_id if sent_id in known.erased_from else known.user_id,
                known.points,
                known.tiebreaks,
                known.segments,
            )
            same = original == (user_id, points, tiebreaks, segment) and sent_time in (
                None,
                known.occurred_at,
            )
            return "duplicate" if same else "event_conflict"
        time = sent_time or now or datetime.now(UTC)
        if refusal := self.refusal(points, time, segment):
            return refusal
        windows = [self.window_of(period, time) for period in self.settings["periods"]]
        metadata, verified = body.get("metadata") or {}, body.get("verified") is not False
        event = Event(user_id, points, tiebreaks, metadata, time, segment, windows, verified)
        self.events[body["event_id"]] = event
        if self.overflows(event):
            del self.events[body["event_id"]]
            return "score_out_of_range"
        if self.anonymous_ids.pop(user_id, None) in self.banned:
            self.banned.add(user_id)
        self.note_who_is_due_a_seat([event])
        return "accepted"

    def window_of(self, period, time):
        return window_of(
            period, time, *(self.settings[name] for name in ("timezone", "day_starts", "week_starts"))
        )

    def note_who_is_due_a_seat(self, events):
        for event in events:
            counts = event.state == "counted" and event.user_id not in self.banned
            if counts and event.windows[0] not in self.versions:
                self.due_a_seat.setdefault(event.windows[0], {}).setdefault(event.user_id, next(self.steps))

    def allows(self, segment):
        if isinstance(segment, Team):
            return self.settings["teams"]
        return (segment.split(":")[0] + ":*" if ":" in segment else segment) in self.settings["segments"]

    def refusal(self, points, time, segments):
        least, most = self.settings["min_points"], self.settings["max_points"]
        start, end = moment(self.settings["starts_at"]), moment(self.settings["ends_at"])
        if not all(map(self.allows, segments)):
            return "invalid"
        if (least is not None and points < least) or (most is not None and points > most):
            return "points_out_of_bounds"
        if (start and time < start) or (end and time >= end):
            return "outside_board_dates"
        return None

    def overflows(self, event):
        self.largest_sent = max(self.largest_sent, self.most_units(event))
        if self.settings["operator"] != "sum" or self.largest_sent * len(self.events) <= LARGEST_SCORE:
            return False  # keeps long histories of small scores linear to feed in
        return any(
            self.most_units(self.row(event.user_id, events)) > LARGEST_SCORE
            for window in event.windows
            for segment in {None, *event.segments}
            if (events := self.counted(window, segment).get(event.user_id))
        )

    def most_units(self, event_or_row):
        pairs = zip(event_or_row.values, self.columns, strict=True)
        return max(abs(value) * 10 ** column.get("decimals", 0) for value, column in pairs)

    def merit(self, event_or_row):
        """The less, the better."""
        pairs = zip(event_or_row.values, self.columns, strict=True)
        return [value if column.get("order") == "asc" else -value for value, column in pairs]

    def correct(self, action, event_id):
        """Answers with the event's new state, or the error code."""
        event = self.events.get(event_id)
        if event is None or event.occurred_at < self.pruned_before:
            return "event_not_found"
        if action != "confirm":
            event.revoked = action == "revoke"
        elif event.revoked:
            return "event_revoked"
        else:
            event.verified = True
        self.note_who_is_due_a_seat([event])
        return event.state

    def prune(self, before):
        self.pruned_before = max(self.pruned_before, before)

    def kept_events(self):
        return {key: event for key, event in self.events.items() if event.occurred_at >= self.pruned_before}

    def ban(self, user_id, banned=True):
        (self.banned.add if banned else self.banned.discard)(user_id)
        self.note_who_is_due_a_seat(self.events.values())

    def player_of(self, user_id):
        return self.merged.get(user_id, user_id)

    def merge(self, user_id, into):
        """As if the events had been sent for `into`. Versions stay as they are."""
        user_id, into = self.player_of(user_id), self.player_of(into)
        if self.banned & {user_id, into}:
            self.banned.discard(user_id)
            self.banned.add(into)
        self.merged |= {each: into for each in [user_id, *self.merged] if self.player_of(each) == user_id}
        for event in self.events.values():
            if event.user_id == user_id:
                event.user_id = into
        for due in self.due_a_seat.values():
            if user_id in due:
                due.setdefault(into, due.pop(user_id))

    def erase(self, user_id, anonymous_id, of_merged=()):
        """The results stay, under the ids that the service chose. `of_merged` has those of the merged ids."""
        new_ids = {user_id: anonymous_id, **dict(of_merged)}
        self.anonymous_ids |= dict.fromkeys(new_ids, anonymous_id)
        self.merged = {new_ids.get(each, each): new_ids.get(into, into) for each, into in self.merged.items()}
        for event in self.events.values():
            if event.user_id == user_id:
                event.user_id, event.erased_from, event.metadata = anonymous_id, frozenset(new_ids), {}
        for version in (version for versions in self.versions.values() for version in versions):
            for rows in (rows for each in version.values() for rows in (each.rows, each.unranked)):
                rows[:] = [
                    row.erased(new_ids[row.user_id]) if row.user_id in new_ids else row for row in rows
                ]
        for due in self.due_a_seat.values():
            if user_id in due:
                due[anonymous_id] = due.pop(user_id)
        if user_id in self.banned:
            self.banned.remove(user_id)
            self.banned.add(anonymous_id)

    def publish(self, window):
        """Freeze the window as it stands. Answers with the new version's number."""
        frozen = {segment: self.standings(window, segment) for segment in [None, *self.segments()]}
        self.versions.setdefault(window, []).append(frozen)
        return len(self.versions[window])

    def segments(self):
        """Those that any event names, teams included."""
        return sorted({segment for event in self.events.values() for segment in event.segments}, key=str)

    def segment_sizes(self, window, version=0):
        named = sorted((each for each in self.segments() if isinstance(each, str)), key=str.encode)
        sizes = [(segment, len(self.standings(window, segment, version).rows)) for segment in named]
        return [{"segment": segment, "total": total} for segment, total in sizes if total]

    def team_rows(self, window, version=0):
        teams = [each for each in self.segments() if isinstance(each, Team)]
        members = {team.name: rows for team in teams if (rows := self.standings(window, team, version).rows)}
        sums = [
            Row(0, team, sum(row.score for row in rows), reached_at=max(row.reached_at for row in rows))
            for team, rows in members.items()
        ]
        ranked = rank_rows(sums, lambda row: -row.score, self.settings["ties"])
        return [
            {"rank": row.rank, "team": row.user_id, "score": row.score, "players": len(members[row.user_id])}
            for row in ranked
        ]

    def windows(self):
        """Every window that has an event, counted or not."""
        return sorted({window for event in self.events.values() for window in event.windows})

    def standings(self, window, segment=None, version=0):
        """Version 0 is the ledger as it stands now."""
        if version:
            return self.versions[window][version - 1].get(segment, Standings([], [], self.settings["ties"]))
        ties, needed = self.settings["ties"], self.settings["min_events"]
        rows = [self.row(user_id, events) for user_id, events in self.counted(window, segment).items()]
        ranked = rank_rows([row for row in rows if row.events >= needed], self.merit, ties)
        unranked = sorted(
            (row for row in rows if row.events < needed), key=lambda row: (-row.events, self.merit(row))
        )
        return Standings(ranked, unranked, ties, self.player_of)

    def counted(self, window, segment):
        if segment is not None and self.settings["membership"] == "latest":
            return {
                user_id: events
                for user_id, events in self.counted(window, None).items()
                if segment in sorted(events, key=lambda event: event.occurred_at)[-1].segments
            }
        by_player = {}
        for event in self.events.values():
            belongs = window in event.windows and (segment is None or segment in event.segments)
            if belongs and event.state == "counted" and event.user_id not in self.banned:
                by_player.setdefault(event.user_id, []).append(event)
        return by_player

    def row(self, user_id, events):
        """Without its rank. The events are in order of arrival."""
        operator, shown_keys = self.settings["operator"], self.settings["row_metadata"]
        in_time = sorted(events, key=lambda event: event.occurred_at)
        if operator == "best":
            deciding = min(in_time, key=self.merit)
        else:
            deciding = in_time[0 if operator == "earliest" else -1]
        score, tiebreaks, reached_at = deciding.points, deciding.tiebreaks, deciding.occurred_at
        if operator == "sum":
            score = sum(event.points for event in events)
            tiebreaks = {name: sum(event.tiebreaks[name] for event in events) for name in tiebreaks}
            times = [event.occurred_at for event in events if any(event.values)]
            reached_at = max(times, default=BEFORE_EVERYTHING)
        row = Row(0, user_id, score, tiebreaks or None, reached_at=reached_at, events=len(events))
        if shown_keys is None:
            return row
        metadata = {key: value for key, value in deciding.metadata.items() if key in shown_keys}
        return replace(row, occurred_at=deciding.occurred_at, metadata=metadata)
