"""Brings Redis into line with a restored ledger. It can be run again, and beside a running service."""

import csv
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Q

from players import erased_ids, merges, registration
from players.models import ErasedId, ErasureKey, Player
from scores.actions.history.prune import adopt_restored_cutoff
from scores.actions.history.replay import finish_rewriting
from scores.actions.moderation.bans import set_banned
from scores.actions.moderation.erasure import erase, erase_unregistered
from scores.actions.moderation.merging import merge
from scores.actions.setup import catalog_changes
from scores.actions.sync.checkpoints import is_ledger_behind
from scores.actions.sync.persist import persist
from scores.actions.sync.rebuild import rebuild
from scores.actions.sync.restore_records import (
    ACTOR,
    BAN_ACTIONS,
    apply_keys_and_versions,
    copy_boards,
    forget_boards,
)
from scores.ledger import changes, damage, folding, player_scores
from scores.live import lost_scores, repairs, restore_records
from scores.live.restore_records import Ban, Remembered
from scores.models import ApiKey, AuditEntry, Board, Change, RefusedEvent, SetAside, Window
from scores.models.ledger import ERASED_PREFIX
from scores.rules.api.refusals import Refusal
from scores.rules.boards.board_rules import BoardRules, Partition
from scores.rules.boards.segments import in_words
from scores.rules.progress import Progress, part_of
from scores.rules.scoring.digests import checksum
from scores.rules.scoring.numbers import Number
from scores.rules.scoring.score import clamp
from scores.rules.text.spreadsheet_formulas import guard
from scores.rules.windows.times import to_datetime
from stores import bulk

REASON = "Applied again after a restore"


class LostScore(NamedTuple):
    board: str
    window: str
    segment: str
    user_id: str
    score_before: Number
    score_now: Number | None


@dataclass
class Report:
    boards: int = 0
    set_aside: list[str] = field(default_factory=list)
    """The damaged boards and those combined from them, for which it must be run again."""
    revoked_keys: int = 0
    bans: int = 0
    lifted_bans: int = 0
    erasures: int = 0
    merges: int = 0
    lost_scores: Counter[str] = field(default_factory=Counter)
    """By board."""
    lost_windows: list[str] = field(default_factory=list)
    lost_boards: list[str] = field(default_factory=list)
    lost_keys: list[str] = field(default_factory=list)


def finish_restore(lost_scores_file: Path, progress: Progress) -> Report:
    """The file is written, if any score was lost, before Redis gives anything up."""
    Session.objects.all().delete()  # some were ended after the backup
    with catalog_changes.changing():  # running processes hold a revision that the backup has not reached
        apply_keys_and_versions()
    valid = [board.rules for board in damage.with_valid_rules(Board.objects.all())]
    partitions = [partition for board in valid for partition in board.all_partitions()]
    persist(partitions, even_if_empty=True)  # which also finds out whether the ledger is behind
    folding.fold_tail()  # and this, which boards are damaged
    finish_rewriting()
    damaged = Board.objects.filter(Q(damage__isnull=False) | Q(sources__source__damage__isnull=False))
    set_aside = dict(damaged.values_list("pk", "slug"))
    boards = [board for board in valid if board.id not in set_aside]
    behind = [each for each in partitions if each.board.id not in set_aside and is_ledger_behind(each)]
    report = Report(boards=len(boards), set_aside=list(set_aside.values()))
    _report_keys(report)

    # Merges and bans come before the rebuild, after which a worker may publish.
    to_erase, bans = _players_to_erase(), restore_records.bans.all()
    old_ids = {anonymous_id: player.user_id for anonymous_id, player in to_erase.items()}
    bans_of_namesakes = {user_id: bans.pop(user_id) for user_id in old_ids.values() if user_id in bans}
    merged, namesakes = restore_records.merges.all(), set(old_ids.values())
    merges_of_namesakes = {
        each: merged.pop(each) for each in list(merged) if namesakes & {each, merged[each]}
    }
    _merge({old_ids.get(each, each): old_ids.get(into, into) for each, into in merged.items()}, report)
    _ban({old_ids.get(user_id, user_id): ban for user_id, ban in bans.items()}, report)

    strays, lost_boards = _keys_of_lost_boards()
    known = {board.uid for board in valid}
    report.lost_boards = sorted(each.slug + " (as replayed)" * (each.uid in known) for each in lost_boards)
    report.lost_windows = sorted({window for partition in behind for window in _lost_windows(partition)})
    lost = chain(
        *(
            _lost_scores(partition, old_ids, in_ledger=True)
            for partition in behind
            if not partition.board.sources
        ),
        *(
            _lost_scores(part, {}, in_ledger=False)
            for board in lost_boards
            if not board.sources
            for part in board.all_partitions()
        ),
    )
    _save(lost, lost_scores_file, report)

    for keys in strays.values():
        lost_scores.remove(keys)
    forget_boards([uid for uid, _ in strays if uid not in known])
    copy_boards(Board.objects.filter(uid__in=[board.uid for board in lost_boards]))
    lost_scores.distrust_profiles()
    for done, board in enumerate(boards):
        rebuild(
            board, ACTOR, part_of(progress, done / len(boards), (done + 1) / len(boards)), trust_ledger=True
        )
        adopt_restored_cutoff(board)
    remembered = restore_records.remembered.all()
    with_digest = {each.anonymous_id for each in remembered.values()}
    for anonymous_id, player in to_erase.items():
        erase(player, ACTOR, remember=anonymous_id in with_digest, may_wait=False)
        report.erasures += 1
    for user_id in _unregistered_to_erase():
        erase_unregistered(user_id, ACTOR)
        report.erasures += 1
    _merge(merges_of_namesakes, report)
    bans |= bans_of_namesakes
    _remember(
        {digest: each for digest, each in remembered.items() if each.anonymous_id not in to_erase}, bans
    )
    _ban(bans, report)
    with transaction.atomic():
        changes.record([Change(type=Change.Type.LEDGER_RESTORED)])
    catalog_changes.share()
    return report


def _report_keys(report: Report) -> None:
    """A service that was started meanwhile has made the revocations already."""
    finished = Change.objects.filter(type=Change.Type.LEDGER_RESTORED).order_by("pk").last()
    entries = AuditEntry.objects.filter(actor=ACTOR, at__gt=to_datetime(finished.pk if finished else 0))
    report.revoked_keys = entries.filter(action=AuditEntry.Action.REVOKE_KEY).count()
    stored = set(ApiKey.objects.values_list("digest", flat=True))
    known = restore_records.keys.all()
    lost = {digest: key.name for digest, key in known.items() if digest not in stored and not key.revoked}
    report.lost_keys = list(lost.values())
    restore_records.keys.forget(lost)


def _players_to_erase() -> dict[str, Player]:
    """By the anonymous id that Redis has for them."""
    found = {}
    for erasure in restore_records.erasures.all().values():
        player = Player.objects.filter(pk=erasure.player_pk, erased=False).first()
        if player and checksum(player.user_id) == erasure.checksum:
            found[erasure.anonymous_id] = player
    return found


def _unregistered_to_erase() -> set[str]:
    erased_at = restore_records.unregistered.all()
    held = chain(
        RefusedEvent.objects.values_list("user_id", "at"), SetAside.objects.values_list("user_id", "position")
    )
    return {user_id for user_id, at in held if user_id and at < erased_at.get(checksum(user_id), 0)}


def _remember(remembered: Mapping[str, Remembered], bans: Mapping[str, Ban]) -> None:
    """The ids of erased players whom the backup lacks. Each gets an anonymous row, to hold their ban."""
    lost = {}
    for digest, each in remembered.items():
        player, is_new = Player.objects.get_or_create(user_id=each.anonymous_id, defaults={"erased": True})
        if is_new or not (player.former_checksum or ErasedId.objects.filter(pk=digest).exists()):
            key, _ = ErasureKey.objects.get_or_create(secret=each.key)
            ErasedId.objects.update_or_create(digest=digest, defaults={"key": key, "player": player})
            if each.anonymous_id in bans and bans[each.anonymous_id].banned:
                set_banned(player, True, REASON, ACTOR)
            lost[digest] = each
    restore_records.remembered.put(lost)
    # Such an id may have come back already, if the service was started first.
    keys = {each.key for each in lost.values()}
    everyone = (
        Player.objects.filter(erased=False).values_list("user_id", flat=True).iterator() if lost else ()
    )
    for user_id in [each for each in everyone if lost.keys() & erased_ids.by_digest([each], keys)]:
        player = Player.objects.get(user_id=user_id)
        if user_id not in bans and erased_ids.banned_among([user_id]):
            set_banned(player, True, REASON, ACTOR)
        ErasedId.objects.filter(pk__in=erased_ids.by_digest([user_id])).update(player=player)


def _merge(merged: Mapping[str, str], report: Report) -> None:
    """An id that the backup lacks gets a row, since its events may be sent again."""
    for some in bulk.chunks(merged, bulk.IN_LIST_SIZE):
        made = merges.among(some)
        for user_id in (each for each in some if made.get(each) != merged[each]):
            if not user_id.startswith(ERASED_PREFIX) and user_id not in made:
                with transaction.atomic():
                    registration.register([user_id], {}, cached=False)
            if player := merges.find(user_id):
                with suppress(Refusal):  # as when one of them is erased in the backup
                    report.merges += merge(player, user_id, merged[user_id], REASON, ACTOR) != player


def _ban(bans: Mapping[str, Ban], report: Report) -> None:
    for user_id, ban in bans.items():
        player = merges.find(user_id)
        if player is None and not ban.of_erased and (ban.banned or erased_ids.banned_among([user_id])):
            with transaction.atomic():  # their events may be sent again
                registration.register([user_id], {}, cached=False)
            player = Player.objects.get(user_id=user_id)
        if player is None or player.banned == ban.banned:
            continue
        later = player.audit.filter(action__in=BAN_ACTIONS, at__gt=to_datetime(ban.at))
        if not later.exclude(actor=ACTOR).exists():
            set_banned(player, ban.banned, REASON, ACTOR)
            report.bans += ban.banned
            report.lifted_bans += not ban.banned


def _keys_of_lost_boards() -> tuple[dict[tuple[str, int], list[bytes]], list[BoardRules]]:
    """The keys of each board or replay that the ledger lacks, and the rules of those that Redis knows."""
    keys = lost_scores.keys_of_boards()
    # Read after the keys, so that a board which is made meanwhile is no stray.
    for board in Board.including_deleted.values_list("uid", "revision"):
        keys.pop(board, None)
    known = restore_records.boards.among({uid for uid, _ in keys}).values()
    return keys, [board for board in known if (board.uid, board.revision) in keys]


def _lost_windows(partition: Partition) -> list[str]:
    kept = Window.objects.filter(board_id=partition.board.id, version__gt=0).values_list("key", flat=True)
    return [
        f"{partition.board.slug} {key}" for key in set(lost_scores.published_windows(partition)) - set(kept)
    ]


def _lost_scores(partition: Partition, old_ids: Mapping[str, str], *, in_ledger: bool) -> Iterator[LostScore]:
    board = partition.board
    for ranking, size in repairs.sizes(partition):
        for page in lost_scores.pages(partition, ranking, size):
            ids = [old_ids.get(user_id, user_id) for user_id in page]
            kept = (
                player_scores.of_users({partition: ids})[partition].scores.get(ranking, {})
                if in_ledger
                else {}
            )
            for (user_id, key), id_in_ledger in zip(page.items(), ids, strict=True):
                score = kept.get(id_in_ledger)
                if score is None or clamp(score.key) != key:
                    before = board.score_of_key(key)
                    now = board.score_of_key(clamp(score.key)) if score else None
                    yield LostScore(
                        board.slug,
                        ranking.window,
                        guard(in_words(ranking.segment)),
                        guard(user_id),
                        before,
                        now,
                    )


def _save(lost: Iterator[LostScore], path: Path, report: Report) -> None:
    if (first := next(lost, None)) is None:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("x", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(LostScore._fields)
        for score in chain([first], lost):
            table.writerow(score)
            report.lost_scores[score.board] += 1
        file.flush()
        os.fsync(file.fileno())
