"""A combined window as its sources' newest versions give it, which is what its own versions are made of."""

import sqlite3
from collections.abc import Collection, Generator, Iterator
from contextlib import closing, contextmanager
from itertools import groupby, starmap
from operator import itemgetter
from typing import NamedTuple

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import F

from scores.ledger import totals, window_scores
from scores.ledger.combining.sources import segments_condition
from scores.ledger.totals import LARGEST_SUM
from scores.ledger.window_scores import MODULUS, Checksum
from scores.models import Total, Version, Window
from scores.rules.boards import combined
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.segments import WHOLE_BOARD
from scores.rules.scoring.tally import WindowRow
from stores import bulk


class Placed(NamedTuple):
    """A row of a source's version that gives a result."""

    version: Version
    segment: str
    rank: int
    score: int
    result: combined.Result


class SourceVersions:
    def __init__(self, board: BoardRules, version_pks: Collection[int], source: bulk.Source = None) -> None:
        self.board, self._source = board, source
        rows = Version.objects.filter(window__board__deleted_at=None).select_related("window__board")
        self.by_pk = rows.in_bulk(version_pks)
        decimals = {pk: each.rules(each.window.board.rules).decimals for pk, each in self.by_pk.items()}
        keys = {each: combined.result_keys(board, each) for each in set(decimals.values())}
        self._keys = {pk: keys[each] for pk, each in decimals.items()}
        listed = ", ".join(map(str, self.by_pk)) or "0"
        self._rankings = f"r.version_id IN ({listed}) AND {segments_condition(board, 'r.segment')}"

    @classmethod
    def newest(cls, board: BoardRules, key: str, snapshot: BaseDatabaseWrapper) -> "SourceVersions":
        of_sources = Version.objects.filter(window__board__dependants__board=board.id, window__key=key)
        query = of_sources.filter(number=F("window__version")).values_list("pk").distinct().query
        return cls(board, [pk for (pk,) in bulk.stream(*query.sql_with_params(), snapshot)], snapshot)

    def results_needed(self) -> int:
        query = f"SELECT COUNT(*) FROM scores_ranking r WHERE {self._rankings} AND r.total > 0"
        ((rankings,),) = bulk.stream(query, [], self._source)
        return combined.results_needed(self.board, rankings)

    def by_player(self, among: Collection[int] | None = None) -> Iterator[tuple[int, list[Placed]]]:
        """Players who have been merged are one, with the better of their rows in each ranking."""
        assert self.board.sources
        index, conditions = "", [self._rankings]
        if among is not None:
            index = bulk.by_index("standing_by_player")
            conditions.append(f"s.player_id IN ({', '.join(map(str, among))})")
        if points := self.board.sources.points:
            conditions.append(f"s.`rank` <= {len(points)}")
        # Only a version from an earlier release lacks the time.
        in_total = (
            "SELECT MAX(t.reached) FROM scores_version v JOIN scores_window w ON w.id = v.window_id"
            f" {bulk.join_in_order()} scores_total t {bulk.by_index('total_by_player')}"
            " WHERE v.id = r.version_id AND t.player_id = COALESCE(p.merged_into_id, p.id)"
            " AND t.board_id = w.board_id AND t.window_id = w.id AND t.segment = r.segment"
        )
        query = (
            "SELECT COALESCE(p.merged_into_id, p.id), r.version_id, r.segment, s.`rank`, s.score,"
            f" COALESCE(s.reached, ({in_total}), 0), s.place FROM scores_ranking r {bulk.join_in_order()}"
            f" scores_standing s {index} ON s.ranking_id = r.id {bulk.join_in_order()} players_player p"
            f" ON p.id = s.player_id WHERE {' AND '.join(conditions)} ORDER BY 1, s.place"
        )
        with closing(bulk.stream(query, [], self._source)) as rows:
            for player_pk, theirs in groupby(rows, itemgetter(0)):
                placed: dict[tuple[int, str], Placed] = {}
                for _, version_pk, segment, rank, score, reached, _ in theirs:
                    version, key = self.by_pk[version_pk], self._keys[version_pk](rank, score)
                    assert key is not None
                    result = key, max(reached, version.window.start)
                    placed.setdefault((version_pk, segment), Placed(version, segment, rank, score, result))
                yield player_pk, list(placed.values())


class VersionScores:
    """In the place of `WindowScores`. A temporary file sorts the players, so memory stays flat."""

    def __init__(self, snapshot: BaseDatabaseWrapper, board: BoardRules, key: str) -> None:
        self._snapshot, self._board = snapshot, board
        self.versions = SourceVersions.newest(board, key, snapshot)
        self._file = sqlite3.connect("")
        self._file.execute(
            "CREATE TABLE totals (player INTEGER PRIMARY KEY, score, reached, events, user_id, checksum)"
        )
        self._needed = self.versions.results_needed()
        scores = (
            (pk, *self._score([each.result for each in placed]), len(placed))
            for pk, placed in self.versions.by_player()
        )
        self._file.executemany("INSERT INTO totals VALUES (?, ?, ?, ?, NULL, NULL)", scores)
        self._add_ids()

    def close(self) -> None:
        self._file.close()

    def rows(self, segment: str | None = None) -> Generator[WindowRow]:
        order = f"score {self._board.order}, {'reached, ' * (self._board.ties == 'first')}user_id"
        columns = f"'{WHOLE_BOARD}', player, score, reached, events, NULL, NULL, user_id, checksum"
        for row in starmap(WindowRow, self._file.execute(f"SELECT {columns} FROM totals ORDER BY {order}")):
            row.lacks_results = row.events < self._needed
            yield row

    def checksum(self) -> Checksum:
        count, total = self._file.execute(f"SELECT COUNT(*), SUM(score % {MODULUS}) FROM totals").fetchone()
        return Checksum(count, count, (total or 0) % MODULUS)

    def note_players(self) -> None:
        """A player's boards are found by their totals, and one who is only in versions has none."""
        for some in bulk.chunks((pk for (pk,) in self._file.execute("SELECT player FROM totals")), 5_000):
            known = {pk for (pk,) in totals.of_players(Total, "player_id", [self._board.id], some)}
            totals.note_uncounted((pk, self._board.id, WHOLE_BOARD) for pk in some if pk not in known)

    def _score(self, results: list[combined.Result]) -> tuple[int, int]:
        key, reached = combined.add_up(self._board, results)
        return self._board.sign * max(-LARGEST_SUM, min(key, LARGEST_SUM)), reached

    def _add_ids(self) -> None:
        query = "SELECT user_id, former_checksum, id FROM players_player WHERE id IN ({})"
        players = (pk for (pk,) in self._file.execute("SELECT player FROM totals ORDER BY player"))
        self._file.executemany(
            "UPDATE totals SET user_id = ?, checksum = ? WHERE player = ?",
            bulk.select_in(query, players, source=self._snapshot),
        )


@contextmanager
def rows_to_publish(window: Window) -> Iterator[Iterator[list[WindowRow]]]:
    """Of a window of any board, in chunks: those that its next version would have."""
    if not (board := window.board.rules).sources:
        with window_scores.rows_now(window) as chunks:
            yield chunks
        return
    with bulk.snapshot() as snapshot, closing(VersionScores(snapshot, board, window.key)) as scores:
        yield bulk.chunks(scores.rows(), bulk.FETCH_SIZE)
