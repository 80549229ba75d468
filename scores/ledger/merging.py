"""Gives all that one player has on some boards to another. Only `amend` changes anything through it."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from players.models import Player
from scores.ledger import event_rows, seats, totals
from scores.ledger.totals import Windows
from scores.models import PrunedTotal, Total, UncountedPlayer
from scores.models.totals import BaseTotal
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.numbers import out_of_range
from stores import bulk

Boards = Mapping[int, BoardRules]
WHOLE = 0, 0, WHOLE_BOARD
"""Here a `Key` has zeros for the partition and the player, so that two players' totals meet."""


def scores_of(boards: Boards, player_pk: int) -> Windows:
    """With the tail, under the lock on totals."""
    return _together(_stored(Total, boards, player_pk), *_tails(boards, player_pk))


def _tails(boards: Boards, *player_pks: int) -> list[Windows]:
    tails: dict[int, dict] = {pk: defaultdict(list) for pk in player_pks}
    for event in event_rows.of_players(boards, player_pks, after=totals.last_folded()):
        tails[event.player_id][boards[event.board_id]].append(replace(event, partition=0, player_id=0))
    return [totals.fold_boards(tails[pk]) for pk in player_pks]


def merged(one: Windows, other: Windows) -> Windows:
    """It refuses a sum that would pass the range."""
    both = _together(one, other)
    for place in one.keys() & other.keys():
        for score in both[place].values():
            if out_of_range(score.key, *score.tiebreak_keys):
                cause = f"would get a score past ±{MAX_SCORE} on board {place[0].slug}"
                raise Refusal(Code.SCORE_OUT_OF_RANGE, cause, "into")
    return both


def move(boards: Boards, player: Player, into: Player) -> set[int]:
    """Returns the primary keys of the windows in which the player had a score."""
    for board in boards.values():
        if board.sources:  # it is computed again from its sources, though versions may have the player
            Total.objects.filter(player=player, board=board.id).delete()
            totals.note_uncounted([(player.pk, board.id, WHOLE_BOARD)])
    stored = [_stored(Total, boards, each.pk) for each in (player, into)]
    theirs, others = map(_together, stored, _tails(boards, player.pk, into.pk))
    merged(theirs, others)
    by_partition = defaultdict(list)
    for board in boards.values():
        by_partition[board.partition_number(into.user_id)].append(board.id)
    for partition, board_pks in by_partition.items():
        for listed in bulk.listed(board_pks):
            bulk.execute_later(
                f"UPDATE scores_event SET player_id = {into.pk}, `partition` = {partition}"
                f" WHERE board_id IN ({listed}) AND player_id = {player.pk}"
            )
    _move_totals(Total, player, into, *stored)
    if pruned := _stored(PrunedTotal, boards, player.pk):
        _move_totals(PrunedTotal, player, into, pruned, _stored(PrunedTotal, boards, into.pk))
    _move_uncounted(boards, player, into)
    for board in boards.values():
        if board.league:
            seats.hand_over(board, player.pk, into.pk)
    return {window_pk for _, window_pk in theirs}


def _move_totals(
    table: type[BaseTotal], player: Player, into: Player, theirs: Windows, others: Windows
) -> None:
    others = {place: others[place] for place in theirs.keys() & others.keys()}
    # Where players move, the second may leave a segment too.
    old = (_as_rows_of(player, theirs), _as_rows_of(into, others))
    totals.delete([(place[1], *key) for rows in old for place in rows for key in rows[place]], table)
    totals.write(table, _as_rows_of(into, _together(theirs, others)))


def _as_rows_of(player: Player, scores: Windows) -> Windows:
    return {
        (board, window_pk): {
            (board.partition_number(player.user_id), player.pk, segment): score
            for (_, _, segment), score in found.items()
        }
        for (board, window_pk), found in scores.items()
    }


def _move_uncounted(board_pks: Collection[int], player: Player, into: Player) -> None:
    listed = bulk.fetch(
        "SELECT board_id, segment FROM scores_uncountedplayer WHERE player_id = %s", [player.pk]
    )
    places = [place for place in listed if place[0] in board_pks]
    totals.note_uncounted((into.pk, board_pk, segment) for board_pk, segment in places)
    bulk.delete(
        UncountedPlayer, ("player_id", "board_id", "segment"), [(player.pk, *each) for each in places]
    )


def _stored(table: type[BaseTotal], boards: Boards, player_pk: int) -> Windows:
    found: Windows = {}
    widest = max(boards.values(), key=lambda board: len(board.tiebreaks), default=None)
    columns = f"t.board_id, {totals.columns(widest)}" if widest else ""
    for board_pk, *row in totals.of_players(table, columns, boards, [player_pk]):
        board = boards[board_pk]
        found.setdefault((board, row[0]), {})[0, 0, row[3]] = totals.score_of_row(board, tuple(row))
    return found


def _together(one: Windows, other: Windows) -> Windows:
    return one | {place: totals.merge(place[0], dict(one.get(place, {})), other[place]) for place in other}
