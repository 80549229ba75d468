"""Removes who a player was, and keeps what they scored."""

import math
import secrets
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max

from players import erased_ids, former_names, profiles
from players.models import Player, StaleProfile
from scores.actions.moderation import bulk_corrections, redaction
from scores.actions.submit import refused_events
from scores.actions.sync import restore_records
from scores.actions.sync.checkpoints import require_whole_ledger
from scores.actions.sync.persist import persist
from scores.actions.sync.repair import repair
from scores.actions.sync.share_catalog import share_catalog
from scores.imports import uploads
from scores.ledger import changes, edit, event_rows, folding, history
from scores.ledger.amend import Amendment, amend
from scores.live import catalog_copy, state
from scores.models import (
    AuditEntry,
    Board,
    Catalog,
    Change,
    Checkpoint,
    DamagedBoard,
    RepairMark,
    SetAside,
    Standing,
)
from scores.models.ledger import ERASED_PREFIX
from scores.queries.boards import partitions
from scores.queries.boards.partitions import busy_for
from scores.rules.boards.board_rules import Partition, slot_of
from scores.rules.scoring.digests import checksum
from scores.rules.text.mentions import Mentions
from stores import bulk, clock
from stores.errors import MustWait


class _Done(NamedTuple):
    """How far the work before the transaction got."""

    event_pk: int
    entry_pk: int
    names: set[str]
    merged_ids: list[str]


def erase(player: Player, actor: str, *, remember: bool = True, may_wait: bool = True) -> Player:
    """Needs both stores. If it fails before the id has changed, it can simply be run again.

    To `remember` the id, as a digest, keeps it under its ban and out of imports.
    """
    player = Player.objects.get(pk=player.pk).current
    user_id, merged_ids = player.user_id, _merged_ids(player)
    persist(busy_for(user_id))
    state.require_ready(theirs := _partitions_of(player))
    require_whole_ledger(theirs)
    if may_wait:
        bulk_corrections.require_none_pending(player, {each.board.id: each.board for each in theirs})
    for deleted in Board.including_deleted.exclude(deleted_at=None):
        state.drop(deleted.rules)

    # The long work comes first, since the transaction holds up persisting on every board.
    player = Player.objects.get(pk=player.pk)  # with the name that was still in a journal
    settled = event_rows.newest_id()
    folding.wait_for_appends()  # after which no event can still appear below that id
    newest_entry = AuditEntry.objects.aggregate(last=Max("pk"))["last"] or 0
    names = set() if player.erased else _gather_names(player)
    for each in player.with_merged():  # a merged id may have events on a board that is being deleted
        edit.remove_personal_data(each)
    if not player.erased:
        redaction.redact(player, Mentions(user_id, names, merged_ids))
    player = amend(
        partial(_anonymise, player.pk, _Done(settled, newest_entry, names, merged_ids), remember), actor
    )
    for partition in partitions.marked(RepairMark.objects.filter(user_id=user_id, board__damage=None)):
        repair(partition, {user_id, player.user_id})  # or the caller must hear that Redis still has the id
    share_catalog()  # in which the merged ids stood for this one
    profiles.refresh_stale([user_id, *merged_ids])
    uploads.screen_small_files()
    return player


def erase_unregistered(user_id: str, actor: str) -> None:
    """For an id that is no player's, since none of its events reached the ledger."""
    with transaction.atomic():
        Catalog.lock()  # so that no refusal which is still on its way is stored afterwards
        refused_events.forget_id(user_id)
        SetAside.objects.filter(user_id=user_id).delete()
        details = {"checksum": checksum(user_id)}  # for a restore
        AuditEntry.objects.create(actor=actor, action=AuditEntry.Action.ERASE_REFUSED, details=details)
    share_catalog()


def _merged_ids(player: Player) -> list[str]:
    return [each.user_id for each in player.with_merged()[1:]]


def _partitions_of(player: Player) -> list[Partition]:
    """A board that is set aside keeps its repair marks, and follows once it is mended."""
    set_aside = DamagedBoard.objects.values_list("board", flat=True)
    boards = partitions.boards_with_ids(history.boards_of(player).difference(set_aside))
    return [board.partition_of(player.user_id) for board in boards.values()]


def _gather_names(player: Player, events_after: int = 0) -> set[str]:
    """They are stored before the events lose them, for a second attempt."""
    former_names.add(
        (player.pk, name) for name in [player.name, *history.names_sent_for(player, events_after)]
    )
    return set(former_names.of(player))


def _anonymise(player_pk: int, done: _Done, remember: bool, amendment: Amendment) -> Player:
    player = Player.objects.get(pk=player_pk)
    user_id = player.user_id
    if player.merged_into_id or _merged_ids(player) != done.merged_ids:
        raise MustWait("The player was merged just now.")
    for each_id in (user_id, *done.merged_ids):
        uploads.note_erasure(each_id)  # first, as it waits for rows that an import is storing
    Catalog.lock()  # after which no version that shows metadata is published
    _remove_row_metadata(player)
    edit.remove_metadata_from_totals(player)
    with amendment.changing_player(player_pk) as player:
        names = _gather_names(player, done.event_pk)  # events may have come since
        edit.remove_personal_data(player, done.event_pk)
        player.former_names.all().delete()
        rows = player.with_merged()
        for each in rows:
            AuditEntry.objects.filter(player=each).update(reason="")
            changes.remove_event_ids(each)
        if player.erased:
            return player

        mentions = Mentions(user_id, names, done.merged_ids)
        redaction.redact(player, mentions, done.entry_pk if names <= done.names else 0)
        for each in rows:
            _forget_id(each, remember, amendment)
    return player


def _forget_id(player: Player, remember: bool, amendment: Amendment) -> None:
    user_id = player.user_id
    redaction.redact_set_aside(player)
    player.erased_ids.all().delete()  # from an earlier erasure of this id
    if remember:
        erased_ids.remember(user_id, player)
    refused_events.forget(player)
    RepairMark.objects.filter(user_id=user_id, board__deleted_at__isnull=False).delete()
    changed_at = max(clock.now(), player.name_set_at + 1, player.avatar_set_at + 1)
    StaleProfile.objects.create(user_id=user_id, changed_at=changed_at)
    player.user_id, player.erased = _anonymous_id(player), True
    player.name = player.avatar = None
    player.name_set_at = player.avatar_set_at = 0
    player.save()
    amendment.record(AuditEntry.Action.ERASE, Change.Type.PLAYER_ERASED, player_pk=player.pk)
    restore_records.record_erasure(user_id, player)
    catalog_copy.forget_id(user_id, () if remember else erased_ids.by_digest([user_id]))


def _remove_row_metadata(player: Player) -> None:
    boards = [
        board
        for board in partitions.boards_with_ids(history.boards_of(player)).values()
        if board.row_metadata or board.revision  # its versions may show what it no longer does
    ]
    rankings = [ranking.pk for board in boards for ranking in history.rankings_of(player, board)]
    rows = player.with_merged()
    for chunk in bulk.chunks(rankings, bulk.IN_LIST_SIZE):
        Standing.objects.filter(ranking__in=chunk, player__in=rows).update(metadata="{}")


def _anonymous_id(player: Player) -> str:
    """Random, but in the old id's partition on each of their boards. No event may be stored meanwhile."""
    # Counted in the checkpoints, which a board with damaged settings has too.
    theirs = Checkpoint.objects.filter(board__in=history.boards_of(player), board__deleted_at=None)
    every = math.lcm(*(count for _, count in theirs.values_list("board").annotate(Count("pk"))))
    slot = slot_of(player.user_id)
    while (slot_of(candidate := ERASED_PREFIX + secrets.token_hex(10)) - slot) % every:
        pass
    return candidate
