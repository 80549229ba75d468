"""Reads of a live ranking. Each costs O(log players) plus its rows, in every partition."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise, zip_longest
from operator import attrgetter, mul
from typing import Any

from players.profile_cache import BESIDE_BOARDS, name_rows
from scores.live import busy, catalog_copy, read_replies, scripts, state
from scores.live.members import Members
from scores.live.read_replies import LivePlace, Profiles, Slice
from scores.rules.boards.board_rules import Partition, RankingId
from scores.rules.scoring.rankings import (
    DecidingEvent,
    Histogram,
    RankedRows,
    Row,
    bucket_ranges,
    make_bucket,
    make_row,
)
from scores.rules.scoring.ties import Ranker
from stores.errors import Damaged
from stores.lua import Script


class WindowPublished(Exception):
    """The window is published, and Redis has freed it."""


class LiveRanking:
    __slots__ = ("_members", "_scope", "board")

    def __init__(self, ranking: RankingId, *, profiles_beside: bool = False) -> None:
        """Rows that are merged from several partitions get their profiles afterwards, unless asked."""
        self.board = board = ranking.board
        self._members = Members(board)
        profiles = BESIDE_BOARDS if profiles_beside or board.partitions == 1 else None
        self._scope: dict[str, Any] = {
            "window": ranking.window,
            "segment": ranking.segment,
            "profiles": profiles,
        }

    def page(self, limit: int, offset: int = 0, resume: list | None = None) -> RankedRows:
        found, profiles = self._page(limit, offset, resume)
        ranked = self.rank(found, profiles)
        if ranked.rows and found.start + len(found.keys) < found.total:
            ranked.resume = [found.keys[-1], found.members[-1]]
        return ranked

    def around(self, user_id: str, reach: int) -> RankedRows:
        """No rows if the player has no rank."""
        home = self.board.partition_of(user_id)
        single = self.board.partitions == 1
        before = reach if single else reach + 1
        ((found, profiles),) = self._slices(
            [home], user=user_id, before=before, count=reach + 1, catalog=catalog_copy.BESIDE_BOARDS
        )
        if found.pivot >= 0 and not single:
            at = found.pivot - found.start
            others = [partition for partition in self.board.all_partitions() if partition != home]
            slices = self._slices(
                others, key=found.keys[at], member=found.members[at], before=before, count=reach + 1
            )
            parts = [found, *(part for part, _ in slices)]
            found = read_replies.merge(parts, -reach, 2 * reach + 1, self._members.tie_width)
        return self.rank(found, profiles)

    def around_each(self, user_ids: Sequence[str], reach: int) -> RankedRows:
        """In one script, so only on a board with one partition."""
        question = {"users": user_ids, "before": reach, "count": reach + 1}
        (replies,) = self.ask(scripts.SLICE, [(Partition(self.board, 0), question)])
        parts = (self.rank(*read_replies.decode_slice(reply)) for reply in replies)
        return RankedRows.of_parts(dict(zip(user_ids, parts, strict=True)))

    def overtaken(self, before: LivePlace, after: LivePlace, limit: int) -> RankedRows:
        """The first rows that were not behind a player's old place, and are behind the new one."""
        first, last = ((place.key, self._members.last_not_behind(place.member)) for place in (after, before))
        if last <= first:
            return RankedRows(0, 0, [])
        found, profiles = self._page(limit, 0, list(first))
        ranked = self.rank(found, profiles)
        del ranked.rows[sum(row <= last for row in zip(found.keys, found.members, strict=True)) :]
        return ranked

    def lookup(self, user_ids: Sequence[str]) -> RankedRows:
        residents = defaultdict(list)
        for user_id in user_ids:
            residents[self.board.partition_of(user_id)].append(user_id)
        shared: dict[str, Any] = {"foreign": (), "catalog": catalog_copy.BESIDE_BOARDS}
        homes = [(partition, {"users": users, **shared}) for partition, users in residents.items()]
        answers = [read_replies.decode_lookup(reply) for reply in self.ask(scripts.LOOKUP, homes)]
        found = [row for part, _ in answers for row in zip_longest(part.places, part.deciding_events)]
        none_merged = all(part.none_merged for part, _ in answers)
        if self.board.partitions > 1 or not answers:
            answers = self.add_other_partitions([place for place, _ in found])
        ranked = self._found(found, answers)
        ranked.none_merged = none_merged
        return ranked

    def cached_groups(self, user_ids: Sequence[str]) -> RankedRows:
        """A part for each player whose league group Redis knows."""
        (replies,) = self.ask(scripts.CACHED_GROUPS, [(Partition(self.board, 0), {"users": user_ids})])
        parts = {}
        for user_id, reply in zip(user_ids, replies, strict=True):
            if isinstance(reply, bytes):
                tier, number, answer = read_replies.decode_group(reply)
                parts[user_id] = self._found(
                    zip_longest(answer[0].places, answer[0].deciding_events), [answer]
                )
                parts[user_id].group = tier, number
        return RankedRows.of_parts(parts)

    def _found(
        self,
        found: Iterable[tuple[LivePlace, DecidingEvent | None]],
        answers: Sequence[tuple[read_replies.LookupReply, Profiles]],
    ) -> RankedRows:
        rows = [self._row(place.ahead + 1, place.key, place.member, event) for place, event in found]
        profiles = answers[0][1]
        if profiles is not None:
            name_rows(rows, profiles)
        rows.sort(key=attrgetter("rank", "user_id"))
        head, total = max(part.head for part, _ in answers), sum(part.total for part, _ in answers)
        return RankedRows(head, total, rows, named=profiles is not None)

    def add_other_partitions(
        self, places: Sequence[LivePlace]
    ) -> list[tuple[read_replies.LookupReply, Profiles]]:
        """Turns places within their own partitions into places on the whole board."""
        homes = [self.board.partition_number(place.member[self._members.id_from :]) for place in places]
        guests = {
            partition: [place for place, home in zip(places, homes, strict=True) if home != partition.number]
            for partition in self.board.all_partitions()
        }
        questions = [
            (partition, {"users": (), "foreign": [(place.key, place.member) for place in share]})
            for partition, share in guests.items()
        ]
        answers = [read_replies.decode_lookup(reply) for reply in self.ask(scripts.LOOKUP, questions)]
        for share, (part, _) in zip(guests.values(), answers, strict=True):
            for place, ahead in zip(share, part.ahead_of_foreign, strict=True):
                place.ahead += ahead
        return answers

    def histogram(self, buckets: int) -> Histogram:
        sign = self.board.sign
        parts = self._histogram_replies(())
        scores = [sign * key for part in parts for key in part.extremes]
        ranges = bucket_ranges(min(scores), max(scores), buckets) if scores else []
        if ranges:
            # The first key of each range but the best, in board order.
            edges = [low for low, _ in ranges[1:]] if sign > 0 else [-high for _, high in ranges[-2::-1]]
            parts = self._histogram_replies(edges)
            # Scores may have moved between the two rounds; the outer ranges stretch to cover them.
            scores += [sign * key for part in parts for key in part.extremes]
            ranges[0] = (min(scores), ranges[0][1])
            ranges[-1] = (ranges[-1][0], max(scores))
        total = sum(part.total for part in parts)
        cumulative = [0, *map(sum, zip(*(part.better for part in parts), strict=True)), total]
        players = [later - earlier for earlier, later in pairwise(cumulative)][::sign]
        filled = [
            make_bucket(self.board, *edges, count) for edges, count in zip(ranges, players, strict=False)
        ]
        return Histogram(max(part.head for part in parts), total, filled)

    def _page(self, limit: int, offset: int, resume: list | None) -> tuple[Slice, Profiles]:
        partitions = self.board.all_partitions()
        pivot = {"key": resume[0], "member": resume[1]} if resume else {"offset": offset}
        if len(partitions) == 1:
            return self._slices(partitions, **pivot, before=0, count=limit)[0]
        # Any partition may hold all of the first `offset` rows.
        slices = self._slices(
            partitions, **(pivot if resume else {"offset": 0}), before=1, count=offset + limit
        )
        return read_replies.merge([part for part, _ in slices], offset, limit, self._members.tie_width), None

    def rank(self, found: Slice, profiles: Profiles) -> RankedRows:
        ranker = Ranker(self.board.ties, found.start, found.better, found.levels_better)
        ranked = RankedRows(
            found.head, found.total, [], named=profiles is not None, none_merged=found.none_merged
        )
        tie_width, pivot = self._members.tie_width, found.pivot - found.start
        for index, (key, member, event) in enumerate(
            zip_longest(found.keys, found.members, found.deciding_events)
        ):
            rank = ranker.rank((key, member[:tie_width]) if tie_width else key)
            ranked.rows.append(self._row(rank, key, member, event))
            if index == pivot:
                ranked.ahead = ranker.ahead
        if profiles is not None:
            name_rows(ranked.rows, profiles)
        if found.unranked:
            ranked.unranked = found.unranked[0], self.board.score_of_key(found.unranked[1])
        return ranked

    def _row(self, rank: int, key: int, member: str, event: DecidingEvent | None) -> Row:
        board, members = self.board, self._members
        if not (members.id_from or event or board.decimals):  # as on most boards
            return Row(rank, member, None, None, board.sign * key)
        tiebreaks = map(mul, members.tiebreak_keys(member), board.tiebreak_signs) if members.tie_width else ()
        return make_row(board, rank, member[members.id_from :], board.sign * key, tiebreaks, event)

    def _slices(self, partitions: Sequence[Partition], **args: Any) -> list[tuple[Slice, Profiles]]:
        replies = self.ask(scripts.SLICE, [(partition, args) for partition in partitions])
        return list(map(read_replies.decode_slice, replies))

    def _histogram_replies(self, edges: Sequence[int]) -> list[read_replies.HistogramReply]:
        questions = [(partition, {"edges": edges}) for partition in self.board.all_partitions()]
        return list(map(read_replies.decode_histogram, self.ask(scripts.HISTOGRAM, questions)))

    def ask(self, script: Script, questions: Sequence[tuple[Partition, dict[str, Any]]]) -> list[Any]:
        try:
            replies = script.run_all(
                [scripts.call(partition, **self._scope, **args) for partition, args in questions]
            )
        except Damaged:
            busy.add([partition for partition, _ in questions])  # so that the rebuild begins at once
            raise
        if 0 in replies:
            raise WindowPublished
        if None in replies:
            raise state.not_ready([partition for partition, _ in questions])
        return replies


def rows_of_player(rankings: Sequence[RankingId], user_id: str) -> dict[RankingId, RankedRows | None]:
    """In one round trip, and two more for each partitioned board. None for a window that is published."""
    found: dict[RankingId, RankedRows | None] = dict.fromkeys(rankings)
    whole = [ranking for ranking in rankings if ranking.board.partitions == 1]
    question: dict[str, Any] = {"user": user_id, "before": 0, "count": 1}
    replies = scripts.SLICE.run_all(
        [
            scripts.call(Partition(each.board, 0), window=each.window, segment=each.segment, **question)
            for each in whole
        ]
    )
    if waiting := [
        Partition(each.board, 0) for each, reply in zip(whole, replies, strict=True) if reply is None
    ]:
        raise state.not_ready(waiting)
    for ranking, reply in zip(whole, replies, strict=True):
        found[ranking] = LiveRanking(ranking).rank(*read_replies.decode_slice(reply)) if reply else None
    for ranking in found.keys() - whole:
        with suppress(WindowPublished):
            found[ranking] = LiveRanking(ranking).around(user_id, 0)
    return found
