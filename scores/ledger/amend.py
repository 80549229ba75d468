"""The one way to change the ledger, other than by taking events from a game.

A change says whom it is about, and makes its edit. All that must follow from it is done here.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from django.db import connection
from django.db.models import Count
from django.dispatch import Signal
from django.utils import timezone

from players.models import Player
from scores.ledger import (
    append,
    changes,
    damage,
    fingerprints,
    history,
    merging,
    recount,
    seat_requests,
    totals,
    windows,
)
from scores.ledger.combining import pending, sources
from scores.ledger.combining.step import Step
from scores.ledger.fingerprints import Fingerprints
from scores.ledger.player_scores import PlayerRange
from scores.ledger.replay import rewrite
from scores.ledger.selection import EventState
from scores.models import (
    AuditEntry,
    Catalog,
    Change,
    Checkpoint,
    Correction,
    RepairMark,
    Window,
)
from scores.rules.boards.board_rules import BoardRules, Partition, slot_of
from scores.rules.boards.conversion import Conversion
from scores.rules.scoring.events import EventFingerprint, JournalEvent
from stores import bulk, clock, sql
from stores.errors import MustWait

T = TypeVar("T")

amended = Signal()
"""Sent after the commit, with the `amendment`, so that Redis can follow at once."""


class _Record(NamedTuple):
    actor: str
    reason: str
    action: str | None
    change: str | None
    board: BoardRules | None
    player_pk: int | None
    event: EventState | None
    details: str


def amend(edit: Callable[["Amendment"], T], actor: str, reason: str = "", *, only_adds: bool = False) -> T:
    """Runs `edit` in one transaction, and again if that loses a race.

    Folding and other amendments wait meanwhile, unless it `only_adds` events.
    """

    @sql.own_transaction
    def attempt() -> tuple[Amendment, T]:
        if not only_adds:
            totals.lock()
        amendment = Amendment(actor, reason)
        outcome = edit(amendment)
        amendment.finish()
        return amendment, outcome

    with bulk.letting_others_write():
        amendment, outcome = attempt()
    amended.send(sender=Amendment, amendment=amendment)
    return outcome


class Amendment:
    def __init__(self, actor: str, reason: str) -> None:
        self.actor, self.reason = actor, reason
        """Of what is recorded next."""
        self.correction_pk: int | None = None
        """The correction that its audit entries belong to."""
        self.to_repair: dict[Partition, set[str]] = defaultdict(set)
        self.on_every_board: set[str] = set()
        """The ids of the players who were changed themselves."""
        self._holds_players = False
        self._held: set[int] = set()
        self._revised: set[int] = set()
        self._records: list[_Record] = []
        self._touches: dict[int, int] = defaultdict(int)

    @contextmanager
    def changing_events(
        self, board: BoardRules, player_pks: Collection[int], event_pks: Collection[int] = ()
    ) -> Iterator[None]:
        """Around an edit to these players' events. Their totals are counted again afterwards.

        That is quicker if `event_pks` names all the events that it edits.
        """
        is_set_aside = damage.is_set_aside(board)
        boards = {board.id: board}
        changed = fingerprints.of_tail(boards, player_pks)
        # Where players move, one event can move a whole score.
        is_local = event_pks and not (board.moves_players or is_set_aside)
        old = recount.share_of(board, event_pks) if is_local else {}
        yield
        if is_local:
            mended = recount.exchange(board, old, recount.share_of(board, event_pks))
        else:
            mended = recount.recount(board, () if board.sources else player_pks)
        fingerprints.together(
            changed, fingerprints.of_changes(board, mended), fingerprints.of_tail(boards, player_pks)
        )
        user_ids, banned = _identities(player_pks)
        self._follow(boards, changed, unseen=banned)
        self._mark(boards, boards, user_ids)

    @contextmanager
    def changing_player(self, player_pk: int) -> Iterator[Player]:
        """Around an edit to the player's own row. No event is stored from here until the commit."""
        self.hold_players()
        (player,) = self._take(player_pk)
        board_pks, old_id, was_banned = _boards_of(player), player.user_id, player.banned
        boards = damage.rules_of(board_pks)  # those whose settings are damaged are marked and touched too
        scored = fingerprints.together(
            fingerprints.of_totals(board_pks - sources.combined_among(board_pks), [player_pk]),
            fingerprints.of_tail(boards, [player_pk]),
        )
        yield player
        new_ids, banned = _identities([player_pk])
        self._follow(boards, scored, unseen=[player_pk] if was_banned == bool(banned) else ())
        self._mark(board_pks, boards, {old_id, *new_ids})

    def rewrite_players(self, change: Conversion, players: PlayerRange, last_event: int) -> None:
        """A step of a replay. It marks nobody, since the live rankings are then built from nothing."""
        self.hold_for_review(change.new, rewrite.rewrite(change, players, last_event))

    def combine(self, board: BoardRules, before_replay: BoardRules | None = None) -> None:
        """A step of a combined board. It touches no window, since its versions are made of its sources'."""
        step = Step(board, before_replay)
        step.run()
        if before_replay:
            self.hold_for_review(board, step.altered)
        else:
            self._mark([board.id], {board.id: board}, step.user_ids)

    def hold_for_review(self, board: BoardRules, window_pks: Collection[int]) -> None:
        """Those of these windows that have ended count as changed, and wait for staff to publish them."""
        for window in Window.objects.filter(held=False).in_bulk(window_pks).values():
            if board.has_ended(window.span, clock.now()):
                self._held.add(window.pk)
                self._touches[window.pk] = windows.lasting_change()

    @contextmanager
    def merging(self, player_pk: int, into_pk: int) -> Iterator[tuple[Player, Player]]:
        """Around an edit to both rows. The first's scores then go to the second. No window has changes."""
        self.hold_players()
        player, into = self._take(player_pk, into_pk)
        board_pks = _boards_of(player)
        boards = damage.rules_of(board_pks)
        damage.require_valid(board_pks - boards.keys())
        damage.require_whole_totals(boards.values())
        # Its job goes through the players in order, and would miss events that move behind it.
        for board_pk in boards.keys() & self._being_corrected:
            raise MustWait(f"Board {boards[board_pk].slug} is being corrected, which must end first.")
        yield player, into
        played_in = merging.move(boards, player, into)
        self._revised |= played_in
        pending.note_changes(dict.fromkeys(played_in, (player.pk, into.pk)))
        self._mark(boards, boards, {player.user_id, into.user_id})

    @cached_property
    def _being_corrected(self) -> set[int]:
        return set(Correction.unfinished().values_list("board", flat=True))

    def hold_players(self) -> None:
        """Before any player's row is locked or made."""
        if not self._holds_players:
            Catalog.lock().raise_revision()
            append.hold_appends()
            self._holds_players = True

    def _take(self, *player_pks: int) -> list[Player]:
        players = Player.objects.select_for_update().in_bulk(player_pks)
        self.on_every_board.update(player.user_id for player in players.values())
        return [players[pk] for pk in player_pks]

    def add_events(self, board: BoardRules, events: Sequence[JournalEvent]) -> list[EventFingerprint | None]:
        """As `append` answers. Folding counts and seats them, and the caller or a worker ranks them."""
        return append.append_directly(board, events, history=True)

    def record(
        self,
        action: str | None,
        change: str | None = None,
        *,
        board: BoardRules | None = None,
        player_pk: int | None = None,
        event: EventState | None = None,
        details: Mapping[str, Any] | None = None,
    ) -> None:
        """An entry for the audit log if there is an `action`, and for the feed if there is a `change`."""
        encoded = json.dumps(details) if details else "{}"
        self._records.append(
            _Record(self.actor, self.reason, action, change, board, player_pk, event, encoded)
        )

    def finish(self) -> None:
        """Windows come last, since persisting needs their locks."""
        at = connection.ops.adapt_datetimefield_value(timezone.now())
        columns = "at", "correction_id", "actor", "reason", "action", "board_id", "player_id", "event_id"
        for some in bulk.chunks(self._records, bulk.FETCH_SIZE):
            entries = [
                (
                    at,
                    self.correction_pk,
                    *by,
                    str(action),
                    board and board.id,
                    player_pk,
                    event and event.id,
                    details,
                )
                for *by, action, _, board, player_pk, event, details in some
                if action
            ]
            bulk.insert(AuditEntry, (*columns, "details"), entries, later=True)
            _add_to_feed([record for record in some if record.change])
        windows.touch({pk: change for pk, change in self._touches.items() if change})
        for pks in bulk.chunks(sorted(self._held), bulk.IN_LIST_SIZE):
            Window.objects.filter(pk__in=pks).update(held=True, due_at=0)
        windows.revise(self._revised)

    def _follow(self, boards: dict[int, BoardRules], changed: Fingerprints, unseen: Collection[int]) -> None:
        """The standings show nothing of what has changed for the `unseen` players."""
        moved, played = defaultdict(list), defaultdict(list)
        for (window_pk, player_pk), change in sorted(changed.items()):
            played[window_pk].append(player_pk)
            if change and player_pk not in unseen:
                self._touches[window_pk] ^= change
                moved[window_pk].append(player_pk)
        seat_requests.request_where_open(boards, moved)
        pending.note_changes(played)

    def _mark(self, board_pks: Collection[int], boards: dict[int, BoardRules], user_ids: set[str]) -> None:
        counts = {pk: board.partitions for pk, board in boards.items()}
        if damaged := set(board_pks) - boards.keys():
            counts.update(
                Checkpoint.objects.filter(board__in=damaged).values_list("board").annotate(Count("pk"))
            )
        in_order = sorted(user_ids)  # as their index is
        marked = defaultdict(list)
        for pk, count in counts.items():
            for user_id in in_order:
                marked[pk, slot_of(user_id) % count].append(user_id)
        append.add_marks([(pk, number, each, None) for (pk, number), some in marked.items() for each in some])
        for (pk, number), some in marked.items():
            if pk in boards:
                self.to_repair[Partition(boards[pk], number)].update(some)


def _boards_of(player: Player) -> set[int]:
    # An event that was set aside may have put them on a board where the ledger has nothing of theirs.
    marked = RepairMark.objects.filter(user_id=player.user_id).values_list("board", flat=True)
    return history.boards_of(player).union(marked.distinct())


def _identities(player_pks: Collection[int]) -> tuple[set[str], set[int]]:
    """Their ids, and the primary keys of those who are banned."""
    rows = list(bulk.select_in("SELECT id, user_id, banned FROM players_player WHERE id IN ({})", player_pks))
    return {user_id for _, user_id, _ in rows}, {pk for pk, _, banned in rows if banned}


def _add_to_feed(records: Sequence[_Record]) -> None:
    rows = [
        (number, str(change), board and board.id, board and board.slug, player_pk, details)
        + ((event.event_id, event.digest.hex()) if event else (None, None))
        for number, (*_, change, board, player_pk, event, details) in zip(
            changes.next_ids(len(records)) if records else (), records, strict=True
        )
    ]
    bulk.insert(
        Change, ("id", "type", "board_id", "slug", "player_id", "details", "event_id", "event_digest"), rows
    )
