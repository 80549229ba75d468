"""Writes the rows of a draft, and checks them against a second computation and against what was stored."""

from collections.abc import Sequence
from contextlib import closing
from operator import attrgetter

from django.db import transaction

from scores.background import leases
from scores.ledger import seats
from scores.ledger.combining.versions import VersionScores
from scores.ledger.window_scores import MODULUS, Checksum, WindowScores
from scores.models import Ranking, Standing, UnrankedPlayer, Version
from scores.models.tiebreaks import tiebreak_columns
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import TEAMS, WHOLE_BOARD
from scores.rules.progress import Progress
from scores.rules.scoring.score import clamp
from scores.rules.scoring.tally import OutOfRange, SegmentTally, Tally, WindowRow
from stores import bulk

CHUNK_SIZE = 10_000
_COLUMNS = ("ranking_id", "place", "player_id", "score", "rank", "ahead", "reached")


class CheckFailed(Exception):
    pass


def write_standings(
    board: BoardRules,
    draft: Version,
    source: WindowScores | VersionScores,
    lease: leases.Held,
    progress: Progress,
) -> None:
    expected, tally = source.checksum(), Tally(board)
    count, whole, checked = 0, 0, 0
    with closing(source.rows()) as rows:
        for chunk in bulk.chunks(rows, CHUNK_SIZE):
            shares = tally.add(chunk)
            if tally.beyond:
                raise OutOfRange
            _write_chunk(board, draft, shares, lease)
            count += len(chunk)
            whole += sum(len(share) for segment, share in shares if segment.name == WHOLE_BOARD)
            checked += sum(map(attrgetter("score"), chunk))
            if count < expected.rows:
                progress(count / expected.rows)
    if (computed := Checksum(count, whole, checked % MODULUS)) != expected:
        raise CheckFailed(f"it came to {computed}, but the ledger says {expected}")
    draft.total, draft.digest = tally.whole_board.total, tally.digest()
    if board.teams:
        _rank_teams(board, draft)
    if board.league and draft.window.period == board.periods[0]:
        seats.write_moves(board, board.league, draft, draft.ranking_of(WHOLE_BOARD)[0])


def _write_chunk(
    board: BoardRules,
    draft: Version,
    shares: Sequence[tuple[SegmentTally, list[WindowRow]]],
    lease: leases.Held,
) -> None:
    ranked = [row for _, rows in shares for row in rows if row.rank]
    with bulk.letting_others_write(), transaction.atomic(savepoint=False):
        lease.confirm()
        pks = _save_rankings(draft, [segment for segment, _ in shares])
        _insert_standings(board, pks, ranked)
        unranked = [
            (pks[row.segment], row.player_pk, row.score, row.events)
            for _, rows in shares
            for row in rows
            if not row.rank
        ]
        bulk.insert(UnrankedPlayer, ("ranking_id", "player_id", "score", "events"), unranked)
    first, rows = shares[0]
    start = next((row.place for row in rows if row.rank), first.total)
    _read_back([pks[segment.name] for segment, _ in shares], start, ranked)


def _save_rankings(draft: Version, segments: Sequence[SegmentTally]) -> dict[str, int]:
    """Their primary keys."""
    rows = [
        (
            draft.pk,
            each.name,
            each.total,
            clamp(each.score) if each.name.startswith(TEAMS) and each.total else None,
            each.reached,
        )
        for each in segments
    ]
    columns = ("version_id", "segment", "total", "team_score", "team_reached")
    bulk.upsert(Ranking, columns, rows, ", ".join(f"{name} = {{{name}}}" for name in columns[2:]))
    query = "SELECT segment, id FROM scores_ranking WHERE version_id = %s AND segment IN ({})"
    return dict(bulk.select_in(query, [each.name for each in segments], draft.pk))


def _insert_standings(board: BoardRules, pks: dict[str, int], rows: Sequence[WindowRow]) -> None:
    columns = (*_COLUMNS, *tiebreak_columns(board))
    standings: list[bulk.Row] = [
        (
            pks[row.segment],
            row.place,
            row.player_pk,
            row.score,
            row.rank,
            row.ahead,
            row.reached,
            *row.tiebreaks,
        )
        for row in rows
    ]
    if board.row_metadata is not None:
        columns += ("occurred_at", "metadata")
        standings = [
            (*standing, row.occurred_at, board.shown_metadata(row.metadata))
            for standing, row in zip(standings, rows, strict=True)
        ]
    bulk.insert(Standing, columns, standings, later=True)


def _read_back(ranking_pks: Sequence[int], start: int, rows: Sequence[WindowRow]) -> None:
    """Only the first ranking can have rows from before this chunk, up to `start`."""
    query = f"SELECT COUNT(*), SUM(score %% {MODULUS}) FROM scores_standing"
    query += " WHERE place >= %s AND ranking_id IN ({})"
    sums = [*bulk.select_in(query, ranking_pks[:1], start), *bulk.select_in(query, ranking_pks[1:], 0)]
    stored = sum(count for count, _ in sums), sum(int(total or 0) for _, total in sums) % MODULUS
    if stored != (len(rows), sum(map(attrgetter("score"), rows)) % MODULUS):
        raise CheckFailed("it was not stored as it was computed")


def _rank_teams(board: BoardRules, draft: Version) -> None:
    rank = "DENSE_RANK" if board.ties == "dense" else "RANK"
    order = "team_score DESC, team_reached, segment"
    merit = order if board.ties == "first" else "team_score DESC"
    with bulk.letting_others_write():
        bulk.execute(
            "INSERT INTO scores_teamstanding (version_id, place, team, score, players, `rank`, ahead)"
            f" SELECT version_id, ROW_NUMBER() OVER (ORDER BY {order}) - 1,"
            f" SUBSTR(segment, 2), team_score, total, {rank}() OVER (ORDER BY {merit}),"
            f" RANK() OVER (ORDER BY {merit}) - 1"
            " FROM scores_ranking WHERE version_id = %s AND team_score IS NOT NULL",
            [draft.pk],
        )
