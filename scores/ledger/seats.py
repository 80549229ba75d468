"""Who sits in which group of a league."""

from collections.abc import Collection
from itertools import groupby

from django.db import transaction
from django.db.models import OuterRef, Q, QuerySet

from scores.models import Seat, Seating, SeatRequest, TierMove, Version, Window
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.leagues import Group, League
from scores.rules.windows.periods import Span
from stores import bulk

SEATS_PER_STATEMENT = 10_000
STRETCH = 1_000
"""Of group numbers in one query. MySQL and MariaDB recurse no deeper."""


def add(board: BoardRules, league: League, seating: Seating, tiers: dict[int, int]) -> list[int]:
    """Seats these players in these tiers, under the lock of `seating`. Returns the groups that it filled."""
    rows, filled = [], []
    for player_pk, tier in tiers.items():
        group, taken = seating.filling.get(str(tier), (0, league.size))
        if taken == league.size:
            seating.groups += 1
            group, taken = seating.groups, 0
        seating.filling[str(tier)] = group, taken + 1
        rows.append((board.id, player_pk, seating.window.start, seating.window_id, tier, group))
        if taken + 1 == league.size:
            filled.append(group)
    bulk.insert(Seat, ("board_id", "player_id", "start", "window_id", "tier", "group"), sorted(rows))
    seating.save(update_fields=["groups", "filling"])
    return filled


def hand_over(board: BoardRules, player_pk: int, into_pk: int) -> None:
    """Wherever the second has no seat. Elsewhere the first's is given up, unless a version shows it."""
    requests = SeatRequest.objects.filter(
        window__in=list(Window.objects.filter(board=board.id, version=0)), player__in=[player_pk, into_pk]
    )
    for window_pk in sorted(set(requests.values_list("window", flat=True))):
        Seating.objects.select_for_update().get_or_create(window_id=window_pk)  # whoever is seating them
    asking = list(requests.filter(player=into_pk).values_list("window", flat=True))
    requests.filter(player=player_pk, window__in=asking).delete()
    requests.filter(player=player_pk).update(player=into_pk)

    taken = set(Seat.objects.filter(board=board.id, player=into_pk).values_list("start", flat=True))
    theirs = Seat.objects.filter(board=board.id, player=player_pk)
    for start, window_pk, version in list(theirs.values_list("start", "window", "window__version")):
        if start not in taken:
            theirs.filter(start=start).update(player=into_pk)
            versions = list(Version.objects.filter(window=window_pk))
            TierMove.objects.filter(version__in=versions, player=player_pk).update(player=into_pk)
        elif not version:
            theirs.filter(start=start).delete()


def group_number(board: BoardRules, span: Span, user_id: str) -> tuple[int, int] | None:
    """The primary key of the window, and the player's group there."""
    query = (
        "SELECT window_id, `group` FROM scores_seat WHERE board_id = %s AND start = %s"
        " AND player_id = (SELECT COALESCE(merged_into_id, id) FROM players_player WHERE user_id = %s)"
    )
    return next(iter(list(bulk.stream(query, [board.id, span.start, user_id]))), None)


def groups(window_pk: int, numbers: Collection[int]) -> list[Group]:
    query = (
        f"SELECT s.`group`, s.tier, p.user_id FROM scores_seat s {bulk.by_index('seat_by_group')}"
        f" {bulk.join_in_order()} players_player p ON p.id = s.player_id"
        " WHERE s.window_id = %s AND s.`group` IN ({})"
    )
    rows = sorted(bulk.select_in(query, numbers, window_pk))
    shares = groupby(rows, lambda row: row[:2])
    return [(number, tier, [row[2] for row in share]) for (number, tier), share in shares]


def groups_of_tier(window: Window, tier: int, first: int, last: int, limit: int) -> list[int]:
    """The numbers of its groups in this range. No index has tiers, so one seat of each group is read."""
    query = (
        "WITH RECURSIVE numbers (n) AS"
        " (SELECT CAST(%s AS SIGNED) UNION ALL SELECT n + 1 FROM numbers WHERE n < %s) SELECT n FROM numbers"
        f" WHERE (SELECT tier FROM scores_seat {bulk.by_index('seat_by_group')}"
        " WHERE window_id = %s AND `group` = n LIMIT 1) = %s ORDER BY n"
    )
    found: list[int] = []
    for start in range(first, last + 1, STRETCH):
        end = min(start + STRETCH - 1, last)
        found += [number for (number,) in bulk.stream(query, [start, end, window.pk, tier])]
        if len(found) >= limit:
            break
    return found[:limit]


def seating_of(window: Window | None) -> Seating | None:
    return Seating.objects.filter(window=window).first()


def of_players(board_pk: int, player_pks: Collection[int]) -> QuerySet[Seat]:
    """Newest first."""
    found = Seat.objects.filter(board=board_pk, player__in=player_pks)
    return found.select_related("window", "player").order_by("-start")


def is_seated_in(window: Window) -> Q:
    """A condition on players. Unlike EXISTS, it lets MariaDB begin with the seats where those are fewer."""
    theirs = Seat.objects.filter(board=window.board_id, player=OuterRef("pk"), start=window.start)
    return Q(pk__in=theirs.values("player"))


def step_after(seat: Seat) -> int:
    """By the newest version of its window, and 0 until there is one."""
    newest = Version.objects.filter(window=seat.window, number=seat.window.version)
    moves = TierMove.objects.filter(version__in=list(newest), player=seat.player_id)
    return next(iter(moves.values_list("step", flat=True)), 0)


def write_moves(board: BoardRules, league: League, draft: Version, ranking_pk: int) -> None:
    """Once the window's seating is closed, and the draft's standings are written."""
    rank = "DENSE_RANK" if board.ties == "dense" else "RANK"
    by_player = bulk.by_index("standing_by_player")
    # A seat may have changed hands in a merge since the draft's snapshot.
    of_merged = (
        f"SELECT MIN(o.place) FROM players_player m {bulk.by_index('player_by_merged_into')}"
        f" {bulk.join_in_order()} scores_standing o {by_player}"
        f" ON o.ranking_id = {ranking_pk} AND o.player_id = m.id WHERE m.merged_into_id = s.player_id"
    )
    statement = (
        "INSERT INTO scores_tiermove (version_id, player_id, step)"
        f" SELECT {draft.pk}, player_id, CASE WHEN group_rank <= {league.promote} THEN 1 ELSE -1 END FROM"
        f" (SELECT s.player_id, t.score,"
        f" {rank}() OVER (PARTITION BY s.`group` ORDER BY t.`rank`) AS group_rank"
        f" FROM scores_seat s {bulk.by_index('seat_by_group')} LEFT JOIN scores_standing own {by_player}"
        f" ON own.ranking_id = {ranking_pk} AND own.player_id = s.player_id"
        f" {bulk.join_in_order()} scores_standing t"
        f" ON t.ranking_id = {ranking_pk} AND t.place = COALESCE(own.place, ({of_merged}))"
        f" WHERE s.window_id = {draft.window_id} AND s.`group` > %s AND s.`group` <= %s) AS ranked"
        f" WHERE group_rank <= {league.promote}{' AND score > 0' * board.promotes_only_scorers}"
        f" OR group_rank > {league.size - league.relegate}"
    )
    step = SEATS_PER_STATEMENT // league.size
    for count in Seating.objects.filter(window=draft.window_id).values_list("groups", flat=True):
        for after in range(0, count, step):
            with bulk.letting_others_write(), transaction.atomic(savepoint=False):
                bulk.execute(statement, [after, after + step])


def promoted_by(version: Version, user_ids: Collection[str]) -> set[str]:
    moves = TierMove.objects.filter(version=version, step=1, player__user_id__in=user_ids)
    return set(moves.values_list("player__user_id", flat=True))


def delete_moves(version: Version) -> None:
    bulk.delete_in_ranges(TierMove.objects.filter(version=version), "player_id")


def delete_all(board_pk: int) -> None:
    bulk.delete_in_ranges(Seat.objects.filter(board=board_pk), "player_id")
    bulk.delete_in_chunks(SeatRequest.objects.filter(window__board=board_pk))
