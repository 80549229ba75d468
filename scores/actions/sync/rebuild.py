"""What an operator can ask for: to compare a board with its ledger, and to make the two equal."""

import math
from collections import deque
from collections.abc import Iterator

from players.models import Player
from scores.actions.combining import combine
from scores.actions.sync import rebuild_scan
from scores.actions.sync.checkpoints import is_ledger_behind, locked, save
from scores.actions.sync.mend_totals import mend_totals
from scores.actions.sync.persist import persist
from scores.actions.sync.recover import free_published_windows, recover_under_lease
from scores.actions.sync.repair import repair_marked_players
from scores.background import leases
from scores.ledger import recount
from scores.live import state
from scores.live.repairs import Difference
from scores.models import AuditEntry, Window
from scores.rules.boards.board_rules import BoardRules, Partition, RankingId
from scores.rules.progress import Progress, no_progress, part_of
from scores.rules.scoring.score import clamp
from stores.errors import Damaged


def rebuild(
    board: BoardRules,
    actor: str,
    progress: Progress = no_progress,
    *,
    trust_ledger: bool = False,
    recount_totals: bool = False,
) -> None:
    """In place, so the board stays readable. `trust_ledger` discards what only Redis still has."""
    if recount_totals:
        mend_totals(board, part_of(progress, 0, 0.5))
        progress = part_of(progress, 0.5, 1)
    for partition in board.all_partitions():
        with leases.hold(leases.of_rebuild(partition), wait_seconds=math.inf):
            persist([partition], even_if_empty=True)
            if trust_ledger and is_ledger_behind(partition):
                with locked([partition]) as checkpoints:
                    state.mark_not_ready(partition)
                    checkpoints[partition].ledger_behind = False
                    save(checkpoints.values())
            _rebuild_partition(partition, _share_of(progress, partition))
    AuditEntry.objects.create(
        actor=actor,
        action=AuditEntry.Action.REBUILD,
        board_id=board.id,
        details={"trust_ledger": trust_ledger},
    )


def verify(board: BoardRules, progress: Progress = no_progress) -> Iterator[Difference]:
    """Where totals differ from the kept events or the sources, or else where live scores differ from them.

    Players who await repair are not at fault.
    """
    totals_are_right = True
    for ranking, player_pk, scores in _wrong_totals(board, part_of(progress, 0, 0.5)):
        stored, right = (board.score_of_key(clamp(score.key)) if score else None for score in scores)
        yield Difference(ranking, Player.objects.get(pk=player_pk).user_id, stored, right, in_totals=True)
        totals_are_right = False
    if not totals_are_right:
        return
    progress = part_of(progress, 0.5, 1)
    for partition in board.all_partitions():
        persist([partition], even_if_empty=True)
        state.require_ready([partition])
        repair_marked_players(partition)
        yield from rebuild_scan.in_place(partition, _share_of(progress, partition), write=False)


def _wrong_totals(board: BoardRules, progress: Progress) -> Iterator[tuple[RankingId, int, list]]:
    """Each with its player's primary key, and the stored and the right score."""
    if board.sources:
        for window_id, player_pk, *scores in combine.verify(board, progress):
            yield RankingId(board, window_id), player_pk, scores
    else:
        for window_pk, (_, player_pk, segment), *scores in recount.check(board, progress):
            yield RankingId(board, Window.objects.get(pk=window_pk).key, segment), player_pk, scores


def record_verify(board: BoardRules, actor: str, differences: int) -> None:
    """Puts the outcome of a finished Verify into the audit log."""
    AuditEntry.objects.create(
        actor=actor, action=AuditEntry.Action.VERIFY, board_id=board.id, details={"differences": differences}
    )


def _rebuild_partition(partition: Partition, progress: Progress) -> None:
    try:
        if not recover_under_lease(partition, progress):
            free_published_windows(partition)
            deque(rebuild_scan.in_place(partition, progress, write=True), maxlen=0)
    except Damaged:
        if not state.inspect([partition])[0].damage:
            raise
        recover_under_lease(partition, progress)  # a key was missing, so it starts from nothing


def _share_of(progress: Progress, partition: Partition) -> Progress:
    count = partition.board.partitions
    return part_of(progress, partition.number / count, (partition.number + 1) / count)
