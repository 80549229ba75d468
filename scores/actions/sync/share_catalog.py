"""Follows the audit log, for Redis's copy of the catalog, with bans and merges, and its restore records."""

from itertools import chain

from django.db import transaction
from django.db.models import QuerySet

from players import erased_ids, merges
from players.models import ErasedId, Player
from scores.actions.sync import restore_records
from scores.live import catalog_copy, sweep_place
from scores.live.restore_records import copied_through, set_copied_through
from scores.models import AuditEntry, Board, Catalog
from scores.queries.boards import catalog
from stores import bulk

Action = AuditEntry.Action
BOARD_ACTIONS = (Action.CREATE_BOARD, Action.CHANGE_BOARD, Action.REPLAY, Action.DELETE_BOARD)
PLAYER_ACTIONS = (Action.BAN, Action.LIFT_BAN, Action.ERASE, Action.MERGE)


def is_unshared() -> bool:
    return catalog_copy.revision() != catalog.revision_in_sql() or copied_through() != _newest_entry()


def share_catalog() -> None:
    if not is_unshared():
        return
    with transaction.atomic():
        row = Catalog.lock()  # so that no change commits behind the last entry copied
        shared, through, newest = catalog_copy.revision(), copied_through(), _newest_entry()
        entries = AuditEntry.objects.filter(pk__gt=through, pk__lte=newest)
        actions = restore_records.actions_in(entries)
        on_boards, on_players = (
            entries.filter(action__in=actions.intersection(kinds))
            for kinds in (BOARD_ACTIONS, PLAYER_ACTIONS)
        )
        boards = Board.including_deleted.filter(pk__in=on_boards.values("board"))
        if was_restored := (shared or 0) > row.revision or through > newest:
            row.raise_revision()  # processes may have taken Redis's boards for those of SQL's revision
            restore_records.apply_keys_and_versions()
        if has_lost_data := shared is None or was_restored:
            sweep_place.forget()  # and so may any board
        if has_lost_data or on_boards.filter(board=None).exists():  # a purged board's id is not known
            _copy(
                None,
                row.revision,
                Board.objects.all(),
                Player.objects.filter(banned=True),
                [Player.objects.filter(merged_into__gt=0)],
            )
        elif shared != row.revision:
            changed = on_players.values_list("player", flat=True)
            _copy(shared, row.revision, boards, Player.objects.filter(pk__in=changed), merges.into(changed))
        restore_records.copy_boards(boards)
        restore_records.copy(entries, actions)
        set_copied_through(newest)


def share_mended(board_pk: int) -> None:
    """Settings are put right by hand, which leaves no audit entry, and Redis may have the bad ones."""
    share_catalog()
    with transaction.atomic():
        row, boards = Catalog.lock(), Board.objects.filter(pk=board_pk)
        shared = row.revision
        row.raise_revision()
        _copy(shared, row.revision, boards, Player.objects.none(), [])
        restore_records.copy_boards(boards)


def _newest_entry() -> int:
    return bulk.fetch("SELECT MAX(id) FROM scores_auditentry")[0][0] or 0


def _copy(
    start: int | None,
    end: int,
    boards: QuerySet[Board],
    players: QuerySet[Player],
    merged: list[QuerySet[Player]],
) -> None:
    boards = boards.order_by()
    with_bans = [players] if start is None else [players, *merged]
    digests = chain.from_iterable(
        ErasedId.objects.filter(player__in=each).values_list("digest", "player__banned").iterator()
        for each in with_bans
    )
    catalog_copy.update(
        start,
        end,
        catalog.keys_in_sql(),
        # A slug may have passed to another board.
        removed=() if start is None else boards.values_list("pk", flat=True),
        boards=(
            (board.pk, board.uid, board.slug, board.as_json().decode())
            for board in boards.iterator()
            if not board.deleted_at
        ),
        erasure_keys=erased_ids.keys(),
        bans=chain(
            *(each.values_list("user_id", "banned").iterator() for each in with_bans),
            ((catalog_copy.DIGEST_MARK + digest, banned) for digest, banned in digests),
        ),
        merges=(pair for each in merged for pair in merges.pairs(each)),
    )
