"""The rules of a board, by brute force: what every read must answer.

It is written from the API's contract and imports nothing from the product, so
the two cannot share a mistake. Every read starts again from the list of events.

    model = Model({"slug": "laps", "operator": "best", "order": "asc"})
    model.submit({"event_id": "e1", "user_id": "kai", "points": 61, "occurred_at": "..."})
    model.standings("2026-05").rows
"""

import math
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from fractions import Fraction
from zoneinfo import ZoneInfo

LARGEST_SCORE = 2**53 - 1
BEFORE_EVERYTHING = datetime.min.replace(tzinfo=UTC)
DEFAULTS = {
    "operator": "sum",
    "order": "desc",
    "ties": "shared",
    "periods": ["monthly"],
    "timezone": "UTC",
    "segments": [],
    "starts_at": None,
    "ends_at": None,
    "min_points": None,
    "max_points": None,
}


def moment(time):
    return datetime.fromisoformat(time) if isinstance(time, str) else time


def window_of(period, time, timezone="UTC"):
    utc, local = moment(time).astimezone(UTC), moment(time).astimezone(ZoneInfo(timezone))
    return {
        "minutely": f"{utc:%Y-%m-%dT%H:%M}Z",
        "hourly": f"{utc:%Y-%m-%dT%H}Z",
        "daily": f"{local:%Y-%m-%d}",
        "weekly": f"{local:%G-W%V}",
        "monthly": f"{local:%Y-%m}",
        "yearly": f"{local:%Y}",
        "all_time": "all",
    }[period]


@dataclass
class Event:
    user_id: str
    points: int
    occurred_at: datetime
    segment: str | None
    windows: list[str]
    verified: bool
    revoked: bool = False
    erased_from: str | None = None

    @property
    def state(self):
        return "revoked" if self.revoked else "counted" if self.verified else "unverified"


@dataclass(frozen=True)
class Row:
    rank: int
    user_id: str
    score: int
    reached_at: datetime = field(default=BEFORE_EVERYTHING, compare=False, repr=False)


def rank_rows(rows, order, ties):
    """Put rows in board order, and number them by the tie rule."""
    sign = -1 if order == "desc" else 1

    def place(row):
        reached_at = row.reached_at if ties == "first" else BEFORE_EVERYTHING
        return sign * row.score, reached_at, row.user_id.encode()

    ordered = sorted(rows, key=place)
    scores = [row.score for row in ordered]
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
    order: str
    ties: str

    def row(self, user_id):
        return next((row for row in self.rows if row.user_id == user_id), None)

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
        found = [row for row in self.rows if row.user_id in user_ids]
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
        self.events = {}  # by event id, in order of arrival
        self.versions = {}  # window -> for each version, {segment: rows}

    def submit(self, body, now=None):
        """Take an event as the API is sent it. Answers with the reply's status or error code."""
        user_id, points, segment = str(body["user_id"]), int(body["points"]), body.get("segment")
        sent_time = moment(body.get("occurred_at"))
        if known := self.events.get(body["event_id"]):
            original = (known.erased_from or known.user_id, known.points, known.segment)
            same = original == (user_id, points, segment) and sent_time in (None, known.occurred_at)
            return "duplicate" if same else "event_conflict"
        time = sent_time or now or datetime.now(UTC)
        if refusal := self.refusal(points, time, segment):
            return refusal
        periods, timezone = self.settings["periods"], self.settings["timezone"]
        windows = [window_of(period, time, timezone) for period in periods]
        event = Event(user_id, points, time, segment, windows, body.get("verified") is not False)
        self.events[body["event_id"]] = event
        if self.overflows(event):
            del self.events[body["event_id"]]
            return "score_out_of_range"
        return "accepted"

    def refusal(self, points, time, segment):
        least, most = self.settings["min_points"], self.settings["max_points"]
        start, end = moment(self.settings["starts_at"]), moment(self.settings["ends_at"])
        if segment is not None and segment not in self.settings["segments"]:
            return "invalid"
        if (least is not None and points < least) or (most is not None and points > most):
            return "points_out_of_bounds"
        if (start and time < start) or (end and time >= end):
            return "outside_board_dates"
        return None

    def overflows(self, event):
        if self.settings["operator"] != "sum" or abs(event.points) < 2**20:
            return False  # keeps long histories of small scores linear to feed in
        totals = [
            sum(other.points for other in self.counted(window, segment).get(event.user_id, []))
            for window in event.windows
            for segment in {None, event.segment}
        ]
        return any(abs(total) > LARGEST_SCORE for total in totals)

    def correct(self, action, event_id):
        """Answers with the event's new state, or the error code."""
        event = self.events.get(event_id)
        if event is None:
            return "event_not_found"
        if action != "confirm":
            event.revoked = action == "revoke"
        elif event.revoked:
            return "event_revoked"
        else:
            event.verified = True
        return event.state

    def ban(self, user_id, banned=True):
        (self.banned.add if banned else self.banned.discard)(user_id)

    def erase(self, user_id, anonymous_id):
        """The results stay, under the id that the service chose."""
        for event in self.events.values():
            if event.user_id == user_id:
                event.user_id, event.erased_from = anonymous_id, user_id
        for version in (version for versions in self.versions.values() for version in versions):
            for rows in version.values():
                rows[:] = [
                    replace(row, user_id=anonymous_id) if row.user_id == user_id else row for row in rows
                ]
        if user_id in self.banned:
            self.banned.remove(user_id)
            self.banned.add(anonymous_id)

    def publish(self, window):
        """Freeze the window as it stands. Answers with the new version's number."""
        segments = [None, *self.settings["segments"]]
        frozen = {segment: self.standings(window, segment).rows for segment in segments}
        self.versions.setdefault(window, []).append(frozen)
        return len(self.versions[window])

    def windows(self):
        """Every window that has an event, counted or not."""
        return sorted({window for event in self.events.values() for window in event.windows})

    def standings(self, window, segment=None, version=0):
        """Version 0 is the ledger as it stands now."""
        order, ties = self.settings["order"], self.settings["ties"]
        if version:
            return Standings(self.versions[window][version - 1].get(segment, []), order, ties)
        counted = self.counted(window, segment)
        rows = [Row(0, user_id, *self.score(events)) for user_id, events in counted.items()]
        return Standings(rank_rows(rows, order, ties), order, ties)

    def counted(self, window, segment):
        by_player = {}
        for event in self.events.values():
            belongs = window in event.windows and segment in (None, event.segment)
            if belongs and event.state == "counted" and event.user_id not in self.banned:
                by_player.setdefault(event.user_id, []).append(event)
        return by_player

    def score(self, events):
        """A player's score and the time it was reached, from their events in order of arrival."""
        if self.settings["operator"] == "sum":
            times = [event.occurred_at for event in events if event.points]
            return sum(event.points for event in events), max(times, default=BEFORE_EVERYTHING)
        if self.settings["operator"] == "best":
            choose = max if self.settings["order"] == "desc" else min
            best = choose(event.points for event in events)
            return best, min(event.occurred_at for event in events if event.points == best)
        winner = max(reversed(events), key=lambda event: event.occurred_at)
        return winner.points, winner.occurred_at
