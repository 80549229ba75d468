"""Finds what new rules cannot express. The database does the looking, and only for what has changed."""

from collections.abc import Iterator
from contextlib import closing

from scores.ledger import pruning
from scores.models import Event, PrunedTotal, Seat, Window
from scores.models.tiebreaks import COLUMNS
from scores.rules.api.refusals import Code, Refusal
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.conversion import Conversion
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.numbers import to_units
from scores.rules.windows.periods import span_named
from stores import bulk, clock
from stores.bulk import Source

Fault = tuple[str, str]
"""A condition on a row, and what is wrong with a row that meets it."""

_UNDONE = (
    f"CASE WHEN state = {Event.State.REVOKED:d} THEN EXISTS (SELECT 1 FROM scores_correctedevent ce"
    " JOIN scores_correction c ON c.id = ce.correction_id"
    " WHERE ce.event_id = scores_event.id AND c.undoes_import IS NOT NULL) ELSE 0 END"
)
"""The event's import was undone, so it can never count again, under any rules."""


def impossible(cause: str, setting: str | None = None) -> Refusal:
    return Refusal(Code.REPLAY_IMPOSSIBLE, cause, setting)


def check_board(change: Conversion) -> None:
    """All but the events that are kept."""
    old, new = change.old, change.new
    for key, period in Window.objects.filter(board=old.id, version__gt=0).values_list("key", "period"):
        if period not in new.periods:
            raise impossible(f"must keep {period}, since window {key} has a version", "periods")
        if not (span := span_named(period, new.calendar, key)):
            raise impossible(f"has no window {key}, which has a version", "timezone")
        if not new.has_ended(span, clock.now()):  # it would stay final, and rank no new score
            raise impossible(f"Window {key} has a version, and would be open again.")
    moves_seats = change.changes("calendar") or old.periods[0] != new.periods[0]
    if moves_seats and Seat.objects.filter(board=old.id).exists():
        raise impossible("The league has seated players, so its main period and calendar cannot change.")
    cutoff, deleted_through = pruning.deleted_so_far(old)
    if deleted_through and (setting := change.beyond_totals(cutoff)):
        raise impossible("cannot change in this way, since the events that it needs were pruned", setting)


def check_pruned_totals(change: Conversion, source: Source) -> None:
    rows = (
        f"scores_window w {bulk.join_in_order()} scores_prunedtotal t {bulk.by_primary_key(PrunedTotal)}"
        f" ON t.window_id = w.id WHERE w.board_id = {change.old.id}"
    )
    faults = list(_faults_of_values(change, "score"))
    if found := _first_fault(change, rows, "w.id", faults, source):
        raise impossible(f"A pruned total of window {Window.objects.get(pk=found[0]).key} {found[1]}.")


def check_events(change: Conversion, after: int = 0, source: Source = None) -> None:
    index = bulk.by_primary_key(Event) if after else bulk.by_index("event_of_board")
    rows = f"scores_event {index} WHERE board_id = {change.old.id} AND id > {after} AND NOT {_UNDONE}"
    faults = [*_faults_of_values(change, "points"), *_faults_of_events(change)]
    if found := _first_fault(change, rows, "id", faults, source):
        raise impossible(f"Event {Event.objects.get(pk=found[0]).shown_id} {found[1]}.")


def _first_fault(
    change: Conversion, rows: str, key: str, faults: list[Fault], source: Source
) -> tuple[int, str] | None:
    if faults:
        which = " ".join(f"WHEN {condition} THEN {at}" for at, (condition, _) in enumerate(faults))
        query = f"SELECT {key}, CASE {which} END FROM {rows} AND CASE {which} END IS NOT NULL LIMIT 1"
        for pk, at in list(bulk.stream(query, [], source)):
            return pk, faults[at][1]
    if change.old.teams > change.new.teams or set(change.old.segments).difference(change.new.segments):
        with closing(
            bulk.stream(f"SELECT {key}, segment FROM {rows} AND segment <> ''", [], source)
        ) as found:
            for pk, stored in found:
                if cause := _fault_of_segments(change.new, stored):
                    return pk, cause
    return None


def _fault_of_segments(board: BoardRules, stored: str) -> str | None:
    if segments.team_in(stored) and not board.teams:
        return "names a team"
    lost = (name.partition(":")[0] for name in segments.named_in(stored) if not board.has_segment(name))
    return next((f"is in the segment {name}, which the board would lack" for name in lost), None)


def _faults_of_values(change: Conversion, first_column: str) -> Iterator[Fault]:
    stored = (first_column, *COLUMNS)
    for name, at, added in change.columns:
        if at is None:
            if not change.new.scoring.adds:
                yield "1 = 1", f"has no {name}"
        elif added < 0:
            yield f"{stored[at]} %% {10**-added} <> 0", f"has too many decimal places in its {name}"
        elif added > 0:
            yield f"ABS({stored[at]}) > {MAX_SCORE // 10**added}", f"would have its {name} out of range"


def _faults_of_events(change: Conversion) -> Iterator[Fault]:
    old, new = change.old, change.new
    if change.changes("starts_at") and new.starts_at:
        yield f"occurred_at < {new.starts_at}", "occurred before starts_at"
    if change.changes("ends_at") and new.ends_at:
        yield f"occurred_at >= {new.ends_at}", "did not occur before ends_at"
    # A revoked event may be the very reason for a new bound.
    for name, sign in (("min_points", "<"), ("max_points", ">")):
        if change.changes(name) and (bound := getattr(new, name)) is not None:
            units = to_units(bound, new.decimals, name) * 10**old.decimals
            beyond = f"points * {10**new.decimals}.0 {sign} {units:d}.0"
            yield f"state <> {Event.State.REVOKED:d} AND {beyond}", f"has points beyond {name}"
    if new.needs_positive_points and not old.needs_positive_points:
        yield f"state <> {Event.State.REVOKED:d} AND points <= 0", "has a time of 0 or less, which would win"
    if change.changes("periods"):
        everything, masks = 2 ** len(new.periods) - 1, range(1, 2 ** len(old.periods) - 1)
        for listed in bulk.listed(mask for mask in masks if change.skipped_periods(mask) == everything):
            yield f"skipped_periods IN ({listed})", "is an imported total that would count in no period"
