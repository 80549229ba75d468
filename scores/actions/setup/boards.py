from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet
from django.utils import timezone

from scores.actions.combining import combine, links
from scores.actions.setup import catalog_changes
from scores.actions.sync.checkpoints import lock_all
from scores.actions.sync.persist import persist
from scores.actions.sync.recover import recover
from scores.ledger import folding, leader_checks
from scores.live import busy, state
from scores.models import AuditEntry, Board, Checkpoint, PruneState
from scores.models.boards import new_uid
from scores.rules.api.refusals import BoardReplaced, Code, Refusal
from scores.rules.boards.board_rules import MAIN_BOARD, BoardRules
from scores.rules.boards.board_settings import BoardSettings
from scores.rules.windows.times import Micros
from stores import bulk, clock, sql
from stores.outages import skipped_in_outage

Action = AuditEntry.Action

FILLING_SECONDS = 1
"""A new combined board that takes longer answers 503 until a worker has computed the rest."""


class Update(NamedTuple):
    board: Board
    before: BoardRules | None
    """None if the board is new."""

    @property
    def differences(self) -> dict[str, list[Any]]:
        return self.board.rules.differences(self.before) if self.before else {}


@sql.retry_races
def create_board(given: Mapping[str, Any], actor: str) -> Board:
    settings = BoardSettings.of_new_board(given)
    with catalog_changes.changing():
        board = _create(settings, actor)
    _make_ready(board.rules)
    return board


@sql.retry_races
def ensure_main_board() -> None:
    with catalog_changes.changing() as row:
        had_one, row.had_main_board = row.had_main_board, True
        if had_one or Board.objects.filter(slug=MAIN_BOARD).exists():
            return
        board = _create(BoardSettings.of_new_board({"slug": MAIN_BOARD}), actor="service")
    _make_ready(board.rules)


@sql.retry_races
def change_board(board_pk: int, changes: Mapping[str, Any], actor: str) -> Board:
    _request_earned_seats(Board.objects.filter(pk=board_pk))
    with catalog_changes.changing():
        board, now = _locked(board_pk), clock.now()
        update = _change(board, board.rules.changed(changes, now), now, actor)
    _tell_redis([update])
    return board


@sql.retry_races
def put_boards(wanted: Sequence[BoardSettings], actor: str, *, dry_run: bool = False) -> list[Update]:
    """Creates or changes each, by its slug: all or none. A refusal has its board's slug as a note."""
    stored = {row.slug: row for slugs in bulk.chunks(wanted, bulk.IN_LIST_SIZE) for row in _with_slugs(slugs)}
    updates = {slug: Update(row, row.rules) for slug, row in stored.items()}
    differing = [
        each for each in wanted if each.slug not in stored or each.differences(stored[each.slug].rules)
    ]
    planned = {each.slug: each for each in differing}
    _request_earned_seats(stored[each.slug] for each in differing if each.slug in stored)
    with catalog_changes.changing() if differing else nullcontext():
        # All are tried first, since a change may take a board out of service until the next tick.
        for is_trial in (True,) if dry_run else (True, False):
            for settings in sorted(differing, key=lambda each: bool(each.sources)):
                try:
                    if is_trial:
                        row = stored.get(settings.slug)
                        links.check(settings, row.rules if row else None, planned)
                    updates[settings.slug] = _put(settings, actor, is_trial)
                except Refusal as refusal:
                    refusal.add_note(settings.slug)
                    raise
    if not dry_run:
        _tell_redis(list(updates.values()))
    return [updates[settings.slug] for settings in wanted]


@sql.retry_races
def delete_board(rules: BoardRules, actor: str) -> None:
    """Frees the slug at once. A later tick deletes the rows."""
    skipped_in_outage(persist)(rules.all_partitions())  # the names in its journal outlive the board
    with catalog_changes.changing():
        board = _locked(rules.id)
        AuditEntry.objects.create(
            actor=actor, action=Action.DELETE_BOARD, board=board, details={"slug": board.slug}
        )
        links.remove(board)
        board.slug, board.deleted_at = f"~{board.uid}", timezone.now()
        board.save()
        board.checkpoints.all().delete()
    _drop_keys(board.rules)


def _create(settings: BoardSettings, actor: str) -> Board:
    _require_free(settings.slug)
    links.check(settings, None)
    board = Board()
    save_settings(board, settings)
    AuditEntry.objects.create(
        actor=actor, action=Action.CREATE_BOARD, board=board, details=board.rules.describe()
    )
    return board


def _request_earned_seats(boards: Iterable[Board]) -> None:
    """An event earns a seat if its window was open on its arrival, by the grace and season of that time."""
    if partitions := [
        each for board in boards if board.rules.league for each in board.rules.all_partitions()
    ]:
        skipped_in_outage(persist)(partitions)
        folding.fold_tail(seconds=5)


def _with_slugs(wanted: Sequence[BoardSettings]) -> QuerySet[Board]:
    return Board.objects.filter(slug__in=[settings.slug for settings in wanted])


def _put(settings: BoardSettings, actor: str, dry_run: bool) -> Update:
    found = _with_slugs([settings]).first()
    if not dry_run:
        if found is None:
            return Update(_create(settings, actor), None)
        return _change(_locked(found.pk), settings, clock.now(), actor)
    if found and (objection := settings.objection_once_used(found.rules, clock.now())) and _is_used(found):
        raise objection
    unsaved = Board(pk=0)
    _assign(unsaved, settings)
    return Update(unsaved, found.rules if found else None)


def _change(board: Board, settings: BoardSettings, now: Micros, actor: str) -> Update:
    update = Update(board, board.rules)
    if settings.slug != board.slug:
        _require_free(settings.slug)
    links.check(settings, board.rules)  # before it leaves service
    if objection := settings.objection_once_used(board.rules, now):
        _move_to_new_keys(board, objection)
    save_settings(board, settings)
    if differences := update.differences:
        AuditEntry.objects.create(actor=actor, action=Action.CHANGE_BOARD, board=board, details=differences)
    return update


def _tell_redis(updates: Sequence[Update]) -> None:
    with_new_keys = [each for each in updates if not each.before or each.before.uid != each.board.uid]
    for update in with_new_keys:
        if update.before:
            _drop_keys(update.before)
    _make_ready(*(update.board.rules for update in with_new_keys))


def _locked(board_pk: int) -> Board:
    board = Board.objects.filter(pk=board_pk).first()
    if board is None:
        raise BoardReplaced
    lock_all(board.rules.all_partitions())  # before the board's row, as persist takes them
    return Board.objects.select_for_update().get(pk=board_pk)


def _require_free(slug: str) -> None:
    if Board.objects.filter(slug=slug).exists():
        raise Refusal(Code.BOARD_EXISTS, f"there is a board {slug} already", "slug")


def _assign(board: Board, settings: BoardSettings) -> None:
    board.settings = settings.describe()
    board.slug, board.name = board.settings.pop("slug"), board.settings.pop("name")


def save_settings(board: Board, settings: BoardSettings) -> None:
    """Under the catalog's lock."""
    is_known = Board.objects.filter(uid=board.uid, revision=board.revision).exists()
    _assign(board, settings)
    board.save()
    if not is_known:
        links.save(board)
    board.windows.filter(Q(live=True) | Q(changed=True)).update(due_at=0)
    if settings.retention_days:  # so that the next tick looks for events to delete
        PruneState.objects.update_or_create(board=board, defaults={"due_at": clock.now()})
    leader_checks.ask([board.rules])
    if not board.checkpoints.exists():
        partitions = board.rules.all_partitions()
        Checkpoint.objects.bulk_create(Checkpoint(tag=partition.tag, board=board) for partition in partitions)


def _is_used(board: Board) -> bool:
    return (
        bool(board.rules.sources)
        or board.windows.exists()
        or hasattr(board, "replay")
        or any(live.backlog for live in state.inspect(board.rules.all_partitions()))
    )


def _move_to_new_keys(board: Board, objection: Refusal) -> None:
    """If it has no event. A process which still has the old rules then cannot write."""
    partitions = board.rules.all_partitions()
    # The script has the last word, but would take the partitions before a used one out of service.
    if _is_used(board) or not all(state.mark_not_ready(each, only_if_unused=True) for each in partitions):
        raise objection
    board.checkpoints.all().delete()
    board.marks.all().delete()
    board.uid = new_uid()


_drop_keys = skipped_in_outage(state.drop)


@skipped_in_outage
def _make_ready(*boards: BoardRules) -> None:
    unfinished = set(combine.fill(boards, FILLING_SECONDS))
    partitions = [partition for board in boards for partition in board.all_partitions()]
    busy.add([each for each in partitions if each.board in unfinished])
    recover([each for each in partitions if each.board not in unfinished], wait_seconds=5)
