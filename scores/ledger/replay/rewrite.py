"""Brings a board's events, totals and windows under its new rules. Each function is part of an amendment."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from django.db import connection
from django.db.models import Exists, F, Max, OuterRef

from players.models import Player
from scores.ledger import event_rows, pruning, totals, windows
from scores.ledger.event_rows import EventRow
from scores.ledger.player_scores import LAST_PLAYER, PlayerRange
from scores.ledger.totals import Totals, Windows
from scores.models import Event, PrunedTotal, Total, UncountedEvent, Window
from scores.models.tiebreaks import COLUMNS
from scores.models.totals import BaseTotal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.conversion import Conversion
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.score import Score
from scores.rules.windows.periods import Span, span_named
from stores import bulk

STEP_ROWS = 20_000
VALUES = ("points", *COLUMNS)


def last_player() -> int:
    return Player.objects.aggregate(last=Max("id"))["last"] or 1


def next_players(board: BoardRules, after: int) -> PlayerRange:
    """With about STEP_ROWS events at most, and as many pruned totals, but never part of a player."""
    last = LAST_PLAYER
    for table in _tables_of_players(board):
        query = f"SELECT player_id FROM {table} AND player_id > {after} AND player_id <= {last}"
        ends = bulk.stream(f"{query} ORDER BY player_id LIMIT 1 OFFSET {STEP_ROWS - 1}", [])
        last = min([last, *(pk for (pk,) in ends)])
    return PlayerRange(after, last)


def players_in(board: BoardRules, players: PlayerRange) -> dict[int, str]:
    """The ids of those who have played on the board, by primary key."""
    within = f"player_id > {players.after} AND player_id <= {players.last}"
    queries = (f"SELECT DISTINCT player_id FROM {table} AND {within}" for table in _tables_of_players(board))
    pks = {pk for query in queries for (pk,) in bulk.stream(query, [])}
    return dict(bulk.select_in("SELECT id, user_id FROM players_player WHERE id IN ({})", sorted(pks)))


def rewrite(change: Conversion, players: PlayerRange, last_event: int) -> set[int]:
    """Returns the windows that it made or altered. Events up to `last_event` are under the old rules."""
    board, user_ids = change.new, players_in(change.new, players)
    partitions = {pk: board.partition_number(user_id) for pk, user_id in user_ids.items()}
    _convert_events(change, partitions, last_event)
    before, pruned = (converted_totals(table, change, partitions) for table in (Total, PrunedTotal))

    folded, spans = totals.last_folded(), dict[str, Span]()
    arrivals: list[EventRow] = []
    is_counted, last_old = Event.State.COUNTED.value, min(folded, last_event)

    def events() -> Iterator[EventRow]:
        for event in event_rows.of_range(board.id, *players, after=0):
            if event.state != is_counted:
                spans.update(
                    (span.id, span) for span in board.spans_at(event.occurred_at, event.skipped_periods)
                )
            elif event.id <= last_old:
                yield event
            elif event.id <= folded:
                arrivals.append(event)

    counted = totals.fold(board, events())
    spans |= {key: _span_of(board, key) for key in counted}
    pks, altered = make_windows(board, spans.values())
    after = {(board, pks[board.id, key]): found for key, found in counted.items()}
    for place, found in pruned.items():
        totals.merge(board, after.setdefault(place, {}), found)
    for place in before.keys() | after.keys():
        if _as_ranked(board, before.get(place, {})) != _as_ranked(board, after.get(place, {})):
            altered.add(place[1])
    for place, found in totals.fold_boards({board: arrivals}).items():  # which the replay did not cause
        totals.merge(board, after.setdefault(place, {}), found)

    if board.moves_players:  # versions may show them in segments where they no longer have a total
        totals.note_uncounted(
            (pk, board.id, segment) for found in before.values() for _, pk, segment in found
        )
    _replace(Total, change, partitions, before, after)
    if _is_pruned(board):
        _replace(PrunedTotal, change, partitions, pruned, pruned)
    return altered


def _replace(
    table: type[BaseTotal], change: Conversion, player_pks: Iterable[int], before: Windows, after: Windows
) -> None:
    if change.changes_values or change.changes("partitions", "periods", "row_metadata"):
        # Then `before` is not what is stored.
        of_board = f"DELETE FROM {table._meta.db_table} WHERE board_id = {change.new.id}"
        for listed in bulk.listed(player_pks):
            bulk.execute(f"{of_board} AND player_id IN ({listed})")
        before = {}
    gone = [(place[1], *key) for place in before for key in before[place].keys() - after.get(place, ())]
    totals.delete(gone, table)
    altered = {
        place: {key: score for key, score in scores.items() if score != old.get(key)}
        for place, scores in after.items()
        for old in [before.get(place, {})]
    }
    totals.write(table, altered)


def converted_totals(table: type[BaseTotal], change: Conversion, partitions: dict[int, int]) -> Windows:
    """As the new rules would store them. `partitions` has each player's new one."""
    old, new, found = change.old, change.new, defaultdict[int, Totals](dict)
    if table is PrunedTotal and not _is_pruned(new):
        return {}
    converts, signs = change.changes_values, new.tiebreak_signs
    for row in totals.of_players(table, totals.columns(old), [old.id], partitions):
        (
            window_pk,
            _,
            player_pk,
            segment,
            score,
            reached,
            events,
            at,
            position,
            metadata,
            last,
            membership,
            *tiebreaks,
        ) = row
        if converts:
            score, *tiebreaks = change.values((score, *tiebreaks))
        keys = signs and tuple([sign * value for sign, value in zip(signs, tiebreaks, strict=True)])
        found[window_pk][partitions[player_pk], player_pk, segment] = Score(
            new.sign * score,
            keys,
            reached,
            events,
            at,
            position,
            new.shown_metadata(metadata),
            last,
            membership,
        )
    kept = Window.objects.filter(period__in=new.periods).only("pk").in_bulk(found)
    return {(new, window_pk): found[window_pk] for window_pk in kept}


def make_windows(board: BoardRules, spans: Iterable[Span]) -> tuple[dict[windows.WindowName, int], set[int]]:
    """The primary keys of them all, and of those that are new."""
    wanted = {(board.id, span.id): span for span in spans}
    known, pks = windows.primary_keys(wanted), windows.ensure(wanted)
    return pks, {pk for name, pk in pks.items() if name not in known}


def move_windows(change: Conversion) -> set[int]:
    """To where the new calendar has them. Returns those without a version whose end is not what it was."""
    old, new, moved = change.old, change.new, set()
    for window in Window.objects.filter(board=new.id).order_by("pk"):
        span = span_named(window.span.period, new.calendar, window.key) or window.span
        if span != window.span:
            Window.objects.filter(pk=window.pk).update(start=span.start, end=span.end)
        if not window.version and new.end_of(span) != old.end_of(window.span):
            moved.add(window.pk)
    Window.objects.filter(board=new.id).update(revision=F("revision") + 1)
    return moved


def delete_empty_windows(board: BoardRules) -> None:
    """Those that no event is in any more, unless they have a version. Appends must be held."""
    unpublished = Window.objects.filter(board=board.id, version=0)
    tail = event_rows.of_boards([board.id], totals.last_folded())
    in_tail = {span.id for event in tail for span in board.spans_at(event.occurred_at, event.skipped_periods)}
    uncounted = UncountedEvent.objects.filter(
        board=board.id, event__occurred_at__gte=OuterRef("start"), event__occurred_at__lt=OuterRef("end")
    )
    unpublished.exclude(period__in=board.periods).delete()
    empty = unpublished.filter(~Exists(Total.objects.filter(window=OuterRef("pk"))), ~Exists(uncounted))
    for pks in bulk.chunks([each.pk for each in empty if each.key not in in_tail], bulk.IN_LIST_SIZE):
        Window.objects.filter(pk__in=pks).delete()


def _tables_of_players(board: BoardRules) -> list[str]:
    tables = {"scores_event": "event_of_player"}
    if _is_pruned(board):
        tables["scores_prunedtotal"] = "prunedtotal_by_player"
    return [f"{table} {bulk.by_index(index)} WHERE board_id = {board.id}" for table, index in tables.items()]


def _is_pruned(board: BoardRules) -> bool:
    return pruning.deleted_so_far(board)[1] > 0


def _span_of(board: BoardRules, key: str) -> Span:
    return next(span for period in board.periods if (span := span_named(period, board.calendar, key)))


def _as_ranked(board: BoardRules, scores: Totals) -> dict[totals.Key, tuple]:
    by_time = board.ties == "first"
    return {
        key: (score.key, score.tiebreak_keys, by_time and score.reached, score.events >= board.min_events)
        for key, score in scores.items()
    }


def _convert_events(change: Conversion, partitions: dict[int, int], last_event: int) -> None:
    moves = change.changes("partitions")
    assignments = list(_new_values(change)) if change.changes_values else []
    if change.changes("periods"):
        masks = range(1, 2 ** len(change.old.periods) - 1)
        cases = " ".join(f"WHEN {mask} THEN {change.skipped_periods(mask) or 'NULL'}" for mask in masks)
        assignments += [f"skipped_periods = CASE skipped_periods {cases} END"] if cases else []
    if not (moves or assignments):
        return
    by_partition = defaultdict(list)
    for player_pk, partition in partitions.items():
        by_partition[partition if moves else 0].append(player_pk)
    only_totals = "" if moves or change.changes_values else "AND skipped_periods IS NOT NULL"
    for partition, player_pks in by_partition.items():
        changes = ", ".join([*assignments, *[f"`partition` = {partition}"] * moves])
        for listed in bulk.listed(player_pks):
            theirs = f"board_id = {change.new.id} AND player_id IN ({listed}) AND id <= {last_event}"
            bulk.execute(_update(changes, f"{theirs} {only_totals}", from_copy=_needs_copy(change)))


def _needs_copy(change: Conversion) -> bool:
    """MySQL lets an assignment see those before it, which matters if a tie-break moves to a later column."""
    moves_on = any(at is not None and at < new for new, (_, at, _) in enumerate(change.columns))
    return moves_on and connection.vendor == "mysql"


def _update(changes: str, condition: str, *, from_copy: bool) -> str:
    events = f"scores_event {bulk.by_index('event_of_player')}"
    if not from_copy:
        return f"UPDATE {events} SET {changes} WHERE {condition}"
    copied = ", ".join(f"{name} AS old_{name}" for name in VALUES)
    stored = f"(SELECT DISTINCT id AS pk, {copied} FROM {events} WHERE {condition}) old"
    return f"UPDATE {stored} STRAIGHT_JOIN scores_event ON id = pk SET {changes}"


def _new_values(change: Conversion) -> Iterator[str]:
    divided = "DIV" if connection.vendor == "mysql" else "/"

    def converted(old: str, added: int) -> str:
        if added <= 0:
            return f"{old} {divided} {10**-added}"
        # Only an event of an undone import, which is not checked, can be out of range.
        return f"CASE WHEN ABS({old}) <= {MAX_SCORE // 10**added} THEN {old} * {10**added} ELSE 0 END"

    old = "old_" if _needs_copy(change) else ""
    values = ["0" if at is None else converted(old + VALUES[at], added) for _, at, added in change.columns]
    for name, value in zip_longest(VALUES, values, fillvalue="NULL"):
        yield f"{name} = {value}"
