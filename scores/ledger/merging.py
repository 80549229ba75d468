"""Gives all that one player has on some boards to another. Only `amend` changes anything through it."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from msgspec.structs import replace

from players.models import Player
from scores.ledger import event_rows, seats, totals
from scores.ledger.totals import Windows
from scores.models import Event, PrunedTotal, Total, UncountedPlayer
from scores.models.totals import BaseTotal
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.limits import MAX_SCORE
from stores import bulk

Boards = Mapping[int, BoardRules]
WHOLE = 0, 0, WHOLE_BOARD
"""Here a `Key` has zeros for the partition and the player, so that two players' totals meet."""


def scores_of(boards: Boards, player_pk: int) -> Windows:
    """With the tail, under the lock on totals."""
    tail = defaultdict(list)
    for event in event_rows.of_players(boards, [player_pk], after=totals.last_folded()):
        tail[boards[event.board_id]].append(replace(event, partition=0, player_id=0))
    return _together(_stored(Total, boards, player_pk), totals.fold_boards(tail))


def merged(one: Windows, other: Windows) -> Windows:
    """It refuses a sum that would pass the range."""
    both = _together(one, other)
    for place in one.keys() & other.keys():
        for score in both[place].values():
            if max(map(abs, (score.key, *score.tiebreak_keys))) > MAX_SCORE:
                cause = f"would get a score past ±{MAX_SCORE} on board {place[0].slug}"
                raise Refusal(Code.SCORE_OUT_OF_RANGE, cause, "into")
    return both


def move(boards: Boards, player: Player, into: Player) -> set[int]:
    """Returns the primary keys of the windows in which the player had a score."""
    for board in boards.values():
        if board.sources:  # it is computed again from its sources, though versions may have the player
            Total.objects.filter(player=player, board=board.id).delete()
            totals.note_uncounted([(player.pk, board.id, WHOLE_BOARD)])
    theirs = scores_of(boards, player.pk)
    merged(theirs, scores_of(boards, into.pk))
    by_partition = defaultdict(list)
    for board in boards.values():
        by_partition[board.partition_number(into.user_id)].append(board.id)
    for partition, board_pks in by_partition.items():
        for some in bulk.chunks(board_pks, bulk.IN_LIST_SIZE):
            Event.objects.filter(board__in=some, player=player).update(player=into, partition=partition)
    for table in (Total, PrunedTotal):
        _move_totals(table, boards, player, into)
    _move_uncounted(boards, player, into)
    for board in boards.values():
        if board.league:
            seats.hand_over(board, player.pk, into.pk)
    return {window_pk for _, window_pk in theirs}


def _move_totals(table: type[BaseTotal], boards: Boards, player: Player, into: Player) -> None:
    if not (theirs := _stored(table, boards, player.pk)):
        return
    others = _stored(table, boards, into.pk)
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
    listed = UncountedPlayer.objects.filter(player=player).values_list("board", "segment")
    places = [place for place in listed if place[0] in board_pks]
    totals.note_uncounted((into.pk, *place) for place in places)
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
