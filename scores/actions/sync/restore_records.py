"""Notes decisions in Redis, for `finish_restore`. Writers hold the catalog's lock."""

from collections.abc import Iterable
from itertools import chain, starmap

from django.db.models import QuerySet
from django.utils import timezone

from players import erased_ids, merges
from players.models import ErasedId, Player
from scores.ledger.damage import with_valid_rules
from scores.live import restore_records
from scores.live.restore_records import Ban, Erasure, Key, Remembered
from scores.models import ApiKey, AuditEntry, Board, LostVersion, Window
from scores.rules.scoring.digests import checksum
from scores.rules.windows.times import to_micros
from stores import bulk, clock

ACTOR = "restore"
Action = AuditEntry.Action
BAN_ACTIONS = (Action.BAN, Action.LIFT_BAN)


def actions_in(entries: QuerySet[AuditEntry]) -> set[str]:
    # Merges come many a second. For DISTINCT, MySQL would scan the whole log's index of actions.
    return set(entries.values_list("action", flat=True).iterator())


def copy(entries: QuerySet[AuditEntry], actions: set[str]) -> None:
    """They may be those of a database that a restore has replaced."""
    if actions & {Action.CREATE_KEY, Action.REVOKE_KEY}:
        _copy_keys(entries.filter(action__in=[Action.CREATE_KEY, Action.REVOKE_KEY]))
    if Action.PUBLISH in actions:
        _copy_versions(entries.filter(action=Action.PUBLISH, board__isnull=False, board__deleted_at=None))
    if actions.intersection(BAN_ACTIONS):
        _copy_bans(entries.filter(action__in=BAN_ACTIONS, player__merged_into=None))
    if actions & {Action.MERGE, Action.ERASE}:
        _copy_merges(entries.filter(action__in=[Action.MERGE, Action.ERASE]))
    if Action.ERASE in actions:
        _copy_erasures(entries)
    if Action.ERASE_REFUSED in actions:
        rows = entries.filter(action=Action.ERASE_REFUSED).order_by("pk").values_list("details", "at")
        restore_records.unregistered.put({details["checksum"]: to_micros(at) for details, at in rows})


def _copy_erasures(entries: QuerySet[AuditEntry]) -> None:
    erasures = entries.filter(action=Action.ERASE, player__former_checksum__isnull=False)
    rows = erasures.values_list("player", "player__former_checksum", "player__user_id")
    for chunk in bulk.chunks(rows.iterator(), bulk.IN_LIST_SIZE):
        _put_erasures(starmap(Erasure, chunk))
    if erasures.exists():
        known = ErasedId.objects.using(entries.db)
        _put_remembered(known.filter(player__in=erasures.values("player")))
        # An id that has come back has its ban without an entry of its own.
        back = known.filter(player__erased=False, player__banned=True, player__merged_into=None).values_list(
            "player__user_id", flat=True
        )
        unknown = set(back) - restore_records.bans.among(list(back)).keys()
        restore_records.bans.put(dict.fromkeys(unknown, Ban(True, 0, of_erased=False)))


def copy_boards(boards: QuerySet[Board]) -> None:
    restore_records.boards.put(
        {board.uid: board.rules for board in with_valid_rules(boards) if not board.deleted_at}
    )
    forget_boards([board.uid for board in boards if board.deleted_at])


def forget_boards(uids: list[str]) -> None:
    restore_records.boards.forget(uids)
    for uid in uids:
        restore_records.versions.forget(restore_records.versions.all(f"{uid}/"))


def record_erasure(user_id: str, erased: Player) -> None:
    """Inside the erasure's transaction, so that no crash leaves the id among the bans."""
    erased.former_checksum = checksum(user_id)
    erased.save(update_fields=["former_checksum"])
    _put_erasures([Erasure(erased.pk, erased.former_checksum, erased.user_id)])
    if not erased.merged_into_id:
        restore_records.bans.put({erased.user_id: Ban(erased.banned, clock.now(), of_erased=True)})
    restore_records.merges.forget([user_id])
    restore_records.bans.forget([user_id])
    restore_records.remembered.forget(erased_ids.by_digest([user_id]))
    _put_remembered(erased.erased_ids.all())


def _copy_merges(entries: QuerySet[AuditEntry]) -> None:
    """From then on, only the ban of the player whom a merged id stands for counts."""
    for merged in merges.into(entries.values_list("player", flat=True).iterator()):
        found = dict(merges.pairs(merged.using(entries.db)))
        restore_records.merges.put(found)
        restore_records.bans.forget(found)


def apply_keys_and_versions() -> None:
    """What cannot wait for `finish_restore`: a revoked key must not work, nor a number be used twice."""
    revoked = [digest for digest, key in restore_records.keys.all().items() if key.revoked]
    for digests in bulk.chunks(revoked, bulk.IN_LIST_SIZE):
        for key in ApiKey.objects.filter(digest__in=digests, revoked_at=None):
            ApiKey.objects.filter(pk=key.pk).update(revoked_at=timezone.now())
            AuditEntry.objects.create(actor=ACTOR, action=Action.REVOKE_KEY, details={"key": key.name})

    used = restore_records.versions.all()
    kept = Window.objects.filter(version__gt=0).values_list("board__uid", "key", "version")
    for uid, window_id, number in chain(kept, LostVersion.objects.values_list("board__uid", "key", "number")):
        if used.get(f"{uid}/{window_id}", 0) <= number:
            used.pop(f"{uid}/{window_id}", None)
    board_pks = dict(Board.objects.values_list("uid", "pk"))
    for name, number in used.items():
        uid, _, window_id = name.partition("/")
        if board_pk := board_pks.get(uid):
            LostVersion.objects.update_or_create(
                board_id=board_pk, key=window_id, defaults={"number": number}
            )
            # Somebody may have paid by the lost version, so the window needs another.
            Window.objects.filter(board=board_pk, key=window_id, version__gt=0).update(
                changed=True, changed_since=clock.now(), published_fingerprint=None, due_at=0
            )


def _copy_bans(entries: QuerySet[AuditEntry]) -> None:
    rows = entries.order_by("pk").values_list("player__user_id", "player__erased", "action", "at")
    for chunk in bulk.chunks(rows.iterator(), bulk.IN_LIST_SIZE):
        bans = {
            user_id: Ban(action == Action.BAN, to_micros(at), erased) for user_id, erased, action, at in chunk
        }
        later = {
            user_id
            for user_id, known in restore_records.bans.among(bans).items()
            if known.at > bans[user_id].at
        }
        restore_records.bans.put({user_id: ban for user_id, ban in bans.items() if user_id not in later})


def _copy_keys(entries: QuerySet[AuditEntry]) -> None:
    names = {details["key"] for details in entries.values_list("details", flat=True)}
    for chunk in bulk.chunks(names, bulk.IN_LIST_SIZE):
        rows = (
            ApiKey.objects.using(entries.db)
            .filter(name__in=chunk)
            .values_list("digest", "name", "revoked_at")
        )
        keys = {digest: Key(name, bool(revoked_at)) for digest, name, revoked_at in rows}
        known = restore_records.keys.among(keys)  # a revocation is never taken back
        restore_records.keys.put(
            {digest: key for digest, key in keys.items() if key.revoked or digest not in known}
        )


def _copy_versions(entries: QuerySet[AuditEntry]) -> None:
    rows = entries.order_by("pk").values_list("board__uid", "details")
    for chunk in bulk.chunks(rows.iterator(), bulk.IN_LIST_SIZE):
        numbers = {f"{uid}/{details['window']}": details["version"] for uid, details in chunk}
        known = restore_records.versions.among(numbers)
        restore_records.versions.put({name: max(each, known.get(name, 0)) for name, each in numbers.items()})


def _put_remembered(ids: QuerySet[ErasedId]) -> None:
    for chunk in bulk.chunks(
        ids.values_list("digest", "key", "player__user_id").iterator(), bulk.IN_LIST_SIZE
    ):
        restore_records.remembered.put({digest: Remembered(*rest) for digest, *rest in chunk})


def _put_erasures(erasures: Iterable[Erasure]) -> None:
    restore_records.erasures.put({f"{each.player_pk}:{each.checksum}": each for each in erasures})
