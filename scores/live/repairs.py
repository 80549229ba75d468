"""Making live entries equal to the ledger, or telling where they are not."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from msgspec import Struct, msgpack

from scores.live import scripts
from scores.live.state import Fence
from scores.rules.boards.board_rules import Partition, RankingId
from scores.rules.boards.segments import SEPARATOR, TEAMS, is_open
from scores.rules.scoring.events import EventFingerprint
from scores.rules.scoring.numbers import Number
from scores.rules.scoring.score import Score, clamp, latest_event
from stores import bulk

MOST_OPEN_VISITS = 400
"""Of a player to an open ranking, in one script. Each takes up to twenty commands."""


class LedgerScores(Struct):
    """What the ledger says of some players."""

    users: list[str]
    banned: dict[str, bool] = {}
    head: int = 0
    scores: dict[RankingId, dict[str, Score]] = {}
    first_uses: dict[str, EventFingerprint] = {}


class Difference(NamedTuple):
    ranking: RankingId
    user_id: str
    """Empty if the fault is no one player's."""
    live_score: Number | None
    ledger_score: Number | None
    in_totals: bool = False
    """Then the first score is a stored total, and the second is what the events give."""

    @property
    def place(self) -> str:
        return f"{self.ranking}, stored total" if self.in_totals else str(self.ranking)

    def __str__(self) -> str:
        if self.ranking.segment == TEAMS:
            live, right = ("nothing" if score is None else score for score in self[2:4])
            return f"{self.ranking.window}: team {self.user_id} has {live} live, but its members have {right}"
        if not self.user_id:
            return f"{self.ranking}: the score {self.live_score} is miscounted in dense ranks"
        if self.live_score == self.ledger_score:
            return (
                f"{self.ranking}: {self.user_id} has the right score, with other tie-breaks, times or events"
            )
        live, ledger = ("nothing" if score is None else score for score in self[2:4])
        if self.in_totals:
            basis = "results" if self.ranking.board.sources else "events"
            return f"{self.ranking}: {self.user_id} has a total of {live}, but their {basis} give {ledger}"
        return f"{self.ranking}: {self.user_id} has {live} live, but {ledger} in the ledger"


class ScanStep(NamedTuple):
    user_ids: list[str]
    faults: list[Difference]


def apply(
    partition: Partition, fence: Fence, right: LedgerScores, *, write: bool, was_empty: bool = False
) -> list[Difference]:
    """In as many scripts as their open rankings need. A partition that `was_empty` has nobody to remove."""
    board, has_open = partition.board, partition.board.has_open_segments
    keys, details = {}, {}
    strangers: dict[str, dict[str, bool]] = {}  # for each open ranking, those whom only Redis has in it
    for ranking, scores in right.scores.items():
        name = ranking.name
        keys[name] = {user_id: clamp(score.key) for user_id, score in scores.items()}
        if board.keeps_details:
            details[name] = {user_id: _details(score) for user_id, score in scores.items()}
        if has_open and is_open(ranking.segment):
            strangers[name] = {}
    for name, user_id in (
        _memberships(partition, right.users, write=write) if has_open and not was_empty else ()
    ):
        if user_id not in keys.setdefault(name, {}):
            strangers.setdefault(name, {})[user_id] = True
    # Redis adds to a large sorted set faster in the set's own order.
    largest = max(keys.values(), key=len, default={})
    users = [*sorted(largest, key=largest.__getitem__), *set(right.users).difference(largest)]
    args: dict[str, Any] = {"fence": fence, "write": write, "users": users, "banned": right.banned}
    args |= {"head": right.head, "first_uses": right.first_uses, "league": bool(board.league)}

    def score_of(key: int) -> Number | None:
        return None if key is False else board.score_of_key(key)

    differences = []
    weights = ((name, len(keys[name]) + len(strangers[name])) for name in strangers)
    for number, some in enumerate(list(bulk.chunks_by_weight(weights, MOST_OPEN_VISITS)) or [[]]):
        names = some if number else [*some, *keys.keys() - strangers.keys()]
        args["keys"] = {name: keys[name] for name in names}
        args["score_details"] = {name: details[name] for name in names if name in details}
        args["visits"] = {name: strangers[name] for name in some}
        fence.token += number > 0
        reply = scripts.run(scripts.REPAIR, partition, **args)
        found, replayed = msgpack.decode(reply)
        args |= {"replayed": replayed, "first_uses": {}}
        differences += [
            Difference(RankingId.named(board, name), user_id, score_of(live), score_of(ledger))
            for name, user_id, live, ledger in found
        ]
    return differences


def _memberships(partition: Partition, user_ids: Sequence[str], *, write: bool) -> Iterator[tuple[str, str]]:
    """Each open ranking that Redis has one of them in, and who."""

    def read(**args: Any) -> list:
        return msgpack.decode(scripts.run(scripts.READ_MEMBERSHIPS, partition, **args))

    lists = (found for some in bulk.chunks(user_ids, 1_000) for found in read(users=some, write=write))
    for window, user_id, lines, has_more in lists:
        segments, after = lines.split(SEPARATOR)[:-1], ""
        while has_more and (page := read(window=window, user=user_id, after=after)):
            segments += page
            after = page[-1]
        yield from ((f"{window}/{segment}", user_id) for segment in segments)


def load(partition: Partition, fence: Fence, rankings: Mapping[RankingId, Sequence[tuple[int, str]]]) -> None:
    """Each row is a key and a user, in the order in which Redis adds them fastest: the set's own."""
    rows: Any = list(chain.from_iterable(chain.from_iterable(rankings.values())))
    counts = [(ranking.name, len(share)) for ranking, share in rankings.items()]
    scripts.run(scripts.LOAD_SCORES, partition, extra=rows, fence=fence, rankings=counts)


def sizes(partition: Partition) -> Iterator[tuple[RankingId, int]]:
    """The players ranked in each. The open rankings come last, in order."""
    after = None
    while page := msgpack.decode(scripts.run(scripts.RANKING_SIZES, partition, after=after)):
        yield from ((RankingId.named(partition.board, name), size) for name, size in sorted(page))
        after = "" if after is None else page[-1][0]


def scan_for_faults(
    partition: Partition, rankings: Sequence[RankingId], *, write: bool
) -> Iterator[ScanStep]:
    """Everyone in one large ranking, or in some small ones. It mends or lists faults among their sets."""
    board = partition.board
    for name in ["scores", *["levels"] * (board.ties == "dense"), *["details"] * (board.min_events > 1)]:
        cursors = dict.fromkeys(rankings, "0")
        while cursors:
            calls = [
                scripts.call(partition, write=write, ranking=ranking.name, set=name, cursor=cursor)
                for ranking, cursor in cursors.items()
            ]
            step, scanned, cursors = ScanStep([], []), cursors, {}
            for ranking, reply in zip(scanned, scripts.SCAN_FOR_FAULTS.run_all(calls), strict=True):
                cursor, user_ids, faults = msgpack.decode(reply)
                step.user_ids.extend(user_ids)
                step.faults.extend(
                    Difference(ranking, user, board.score_of_key(key), None) for user, key in faults
                )
                if cursor != "0":
                    cursors[ranking] = cursor
            yield step


def check_teams(partition: Partition, teams: Sequence[RankingId], *, write: bool) -> Iterator[Difference]:
    """Mends or lists the teams whose score is not the sum of their members'."""
    board, names, counted = partition.board, [ranking.name for ranking in teams], None
    while names:
        reply = scripts.run(scripts.CHECK_TEAMS, partition, teams=names, counted=counted or None, write=write)
        done, counted, faults = msgpack.decode(reply)
        del names[:done]
        for name, *keys in faults:
            members = RankingId.named(board, name)
            live, right = (None if key is False else board.score_of_key(key) for key in keys)
            yield Difference(
                members._replace(segment=TEAMS), members.segment.removeprefix(TEAMS), live, right
            )


def _details(score: Score) -> list:
    """As lua/lib/scoring.lua lays them out."""
    details = [clamp(score.key), score.reached, list(map(clamp, score.tiebreak_keys)), score.events]
    if score.membership:
        return [
            *details,
            *((False, False) if score.metadata is None else (score.occurred_at, score.metadata)),
            *latest_event(score),
        ]
    return details if score.metadata is None else [*details, score.occurred_at, score.metadata]
