"""Computes a combined board's totals again where its sources have changed. It is part of an amendment."""

import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import cache

from scores.ledger import damage, totals, windows
from scores.ledger.combining import pending, placings, results, sources
from scores.ledger.combining.pending import EVERYONE
from scores.ledger.combining.sources import SourceWindow
from scores.ledger.per_board import ARMS
from scores.ledger.player_scores import LAST_PLAYER
from scores.ledger.totals import LARGEST_SUM
from scores.models import Combination, Placing, Recount, Total, Window
from scores.rules.api.refusals import BoardReplaced
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.scoring.score import Score
from scores.rules.windows.periods import ALL_TIME, Span, span_at, span_named
from scores.rules.windows.times import END_OF_TIME
from stores import bulk, clock

STEP_PLAYERS, FEWEST_PER_LIST = 5_000, 50
STEP_SECONDS = 0.2
"""Folding waits meanwhile, so no more recounts are begun after this."""


class Step:
    def __init__(self, board: BoardRules, before_replay: BoardRules | None = None) -> None:
        """The board's stored totals are under the rules `before_replay`, until they are computed again."""
        assert board.sources
        self.board, self._settings, self._old = board, board.sources, before_replay or board
        self.user_ids: set[str] = set()
        """Of the players whose totals were written."""
        self.altered: set[int] = set()
        """The windows that were made, or in which somebody's score has changed."""
        if not (state := Combination.objects.select_for_update().filter(board=board.id).first()):
            raise BoardReplaced
        self._state, self._sources = state, sources.boards_of(board)
        self._windows_for = cache(self._read_windows)

    def run(self) -> None:
        damage.require_whole_totals(self._sources.values())
        deadline, recounts = time.monotonic() + STEP_SECONDS, Recount.objects.filter(board=self.board.id)
        if self._state.due_at is not None and self._state.due_at <= clock.now():
            self._plan()
        # Results are read from the placings, so nobody is computed while those are out of date.
        while recount := recounts.filter(of_placings__in=[True]).order_by("key").last():
            if window := self._windows_for(recount.key).get(recount.source_window):
                placings.read_again(self.board, window)
            recount.delete()
            if time.monotonic() > deadline:
                return
        self._follow(pending.take_changes(self.board, STEP_PLAYERS))
        while recount := recounts.filter(of_placings__in=[False]).order_by("key").last():
            self._go_on(recount)
            if time.monotonic() > deadline:
                return

    def _read_windows(self, key: str) -> dict[int, SourceWindow]:
        if self._span(key) is None:
            return {}
        return sources.windows_of(self.board, self._sources, key, self._state.today)

    def _span(self, key: str) -> Span | None:
        """Unless the board has no such window."""
        board = self.board
        for span in filter(None, (span_named(period, board.calendar, key) for period in board.periods)):
            if span.end > (board.starts_at or 0) and span.start < (board.ends_at or END_OF_TIME):
                return span
        return None

    def _plan(self) -> None:
        """Starts over, or turns the day."""
        board, state = self.board, self._state
        before, state.due_at = self._read_windows(ALL_TIME.id), None
        if self._settings.days:
            today = span_at("daily", board.calendar, clock.now())
            state.today, state.due_at = today.start, today.end
        if state.starts_over or combined.needs_every_result(board):
            keys = self._all_keys()
            # A source that they waited for may be gone.
            Window.objects.filter(board=board.id, changed=True).update(due_at=0)
            pending.add_recounts(board, [(key, EVERYONE) for key in keys])
            unread = [(key, pk) for key in keys if placings.are_kept(board) for pk in self._read_windows(key)]
        else:
            turned = before.keys() ^ self._read_windows(ALL_TIME.id).keys()
            unread = [(ALL_TIME.id, pk) for pk in turned]
            pending.add_recounts(board, unread)
        if placings.are_kept(board):
            pending.add_recounts(board, unread, of_placings=True)
            dropped = before.keys() - self._read_windows(ALL_TIME.id).keys()
            pending.add_recounts(board, [(ALL_TIME.id, pk) for pk in dropped])
        state.starts_over = False
        state.save()

    def _all_keys(self) -> set[str]:
        own = set(Window.objects.filter(board=self.board.id).values_list("key", flat=True))
        if self._settings.days:
            return own | {ALL_TIME.id}
        theirs = Window.objects.filter(board__dependants__board=self.board.id, period__in=self.board.periods)
        return own.union(theirs.values_list("key", flat=True).distinct())

    def _follow(self, changes: Mapping[int, set[int]]) -> None:
        keys = Window.objects.filter(pk__in=changes).values_list("key", flat=True).distinct()
        for key in {sources.key_for(self.board, each) for each in keys}:
            changed = {window: changes[pk] for pk, window in self._windows_for(key).items() if pk in changes}
            player_pks = set[int]().union(*changed.values())
            if placings.are_kept(self.board):
                needed, moved = self._needed(key), placings.follow(self.board, changed)
                player_pks = moved if self._settings.points else player_pks
                if self._needed(key) != needed:
                    pending.add_recounts(self.board, [(key, EVERYONE)])
            if changed:
                self._compute(key, player_pks)

    def _needed(self, key: str) -> int:
        if not combined.needs_every_result(self.board):
            return 1
        return combined.results_needed(
            self.board, placings.count_rankings(self.board, self._windows_for(key))
        )

    def _go_on(self, recount: Recount) -> None:
        player_pks, recount.after_player = _next_players(self._lists_for(recount), recount.after_player)
        self._compute(recount.key, player_pks)
        if recount.after_player < LAST_PLAYER:
            recount.save(update_fields=["after_player"])
            return
        if recount.source_window not in self._windows_for(recount.key):
            placings.forget(self.board.id, [recount.source_window])
        recount.delete()

    def _lists_for(self, recount: Recount) -> list[str]:
        """Ranges of primary keys in which its players are, each in their order."""
        board, theirs = self.board, self._windows_for(recount.key)
        window_pks = [recount.source_window] if recount.source_window else list(theirs)
        if self._settings.points:
            table = f"scores_placing {bulk.by_primary_key(Placing)} WHERE board_id = {board.id}"
            lists = [f"{table} AND window_id = {pk}" for pk in window_pks]
        else:
            most = max((each.partitions for each in self._sources.values()), default=1)
            lists = [
                _totals_of(pk, number)
                for pk in window_pks
                for number in range(theirs[pk].board.partitions if pk in theirs else most)
            ]
        if not recount.source_window:
            own = windows.primary_keys([(board.id, recount.key)]).values()
            lists += [_totals_of(pk, number) for pk in own for number in self._own_partitions()]
        return lists

    def _own_partitions(self) -> range:
        return range(max(self.board.partitions, self._old.partitions))

    def _compute(self, key: str, player_pks: Collection[int]) -> None:
        board, theirs, name = self.board, self._windows_for(key), (self.board.id, key)
        if not (window_pk := windows.primary_keys([name]).get(name)):
            if not (theirs and (span := self._span(key))):
                return
            window_pk = windows.ensure({name: span})[name]
            self.altered.add(window_pk)
        found, needed = results.of_players(board, theirs, player_pks), self._needed(key)
        stored, now = self._stored(window_pk, player_pks), clock.now()
        new, unit, old_unit = dict[int, Score](), 10**board.decimals, 10**self._old.decimals
        for pk, listed in found.items():
            if len(listed) >= needed:
                score, reached = combined.add_up(board, listed)
                score = max(-LARGEST_SUM, min(score, LARGEST_SUM))
                new[pk] = Score(score, (), reached, len(listed), reached, now, None, 0)
        gone = stored.keys() - new.keys()
        for pk in new.keys() & stored.keys():
            _, score, reached, events = stored[pk]
            total = new[pk]
            is_same_score = score * unit == board.sign * total.key * old_unit
            if not is_same_score or (reached, events) != (total.reached, total.events):
                self.altered.add(window_pk)
            elif self._old is board:
                del new[pk]
        if gone or new.keys() - stored.keys():
            self.altered.add(window_pk)

        ids = dict[int, str]()
        for players in bulk.among("id", [*new, *gone]):
            ids.update(bulk.fetch(f"SELECT id, user_id FROM players_player WHERE {players}"))
        written = {(board.partition_number(ids[pk]), pk, WHOLE_BOARD): score for pk, score in new.items()}
        left = {(stored[pk][0], pk, WHOLE_BOARD) for pk in ids.keys() & stored.keys()}.difference(written)
        totals.delete([(window_pk, *each) for each in sorted(left)])
        totals.write(Total, {(board, window_pk): written})
        if not self._settings.days:  # a version may have a row of theirs
            totals.note_uncounted((pk, board.id, WHOLE_BOARD) for pk in gone)
        self.user_ids.update(ids.values())

    def _stored(self, window_pk: int, player_pks: Collection[int]) -> dict[int, bulk.Row]:
        (partitions,) = bulk.listed(self._own_partitions())
        query = (
            f"SELECT player_id, `partition`, score, reached, events FROM scores_total"
            f" {bulk.by_primary_key(Total)} WHERE window_id = {window_pk} AND `partition` IN ({partitions})"
        )
        return {
            row[0]: row[1:]
            for players in bulk.among("player_id", player_pks)
            for row in bulk.fetch(f"{query} AND {players}")
        }


def _totals_of(window_pk: int, partition: int) -> str:
    table = f"scores_total {bulk.by_primary_key(Total)}"
    return f"{table} WHERE window_id = {window_pk} AND `partition` = {partition}"


def _next_players(lists: list[str], after: int) -> tuple[set[int], int]:
    """All those in a range of primary keys, and its end."""
    size, found = max(STEP_PLAYERS // max(len(lists), 1), FEWEST_PER_LIST), defaultdict(list)
    arms = (
        f"SELECT * FROM (SELECT {at} AS arm, player_id FROM {each} AND player_id > {after}"
        f" ORDER BY player_id LIMIT {size}) AS listed"
        for at, each in enumerate(lists)
    )
    for some in bulk.chunks(arms, ARMS):
        for at, pk in bulk.stream(" UNION ALL ".join(some), []):
            found[at].append(pk)
    last = min((max(pks) for pks in found.values() if len(pks) == size), default=LAST_PLAYER)
    return {pk for pks in found.values() for pk in pks if pk <= last}, last
