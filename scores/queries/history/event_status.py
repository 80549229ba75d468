"""Whether each event counts, and if not, why."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from django.db.models import F, Max, Q, QuerySet

from scores.models import AuditEntry, CorrectedEvent, DamagedBoard, Event, Replay, Version, Window
from scores.queries.boards import partitions
from scores.rules.boards.board_rules import BoardRules

Action = AuditEntry.Action
BULK_ACTIONS = (Action.CORRECT_IN_BULK, Action.UNDO)
Outcome = Literal["counted", "unverified", "revoked", "banned", "late", "corrected"]


class EventStatus(NamedTuple):
    event: Event
    board: BoardRules
    outcome: Outcome
    """`late` and `corrected` events count in the ledger, but a published version lacks them."""
    correction: AuditEntry | None
    """The last one."""
    outdated: list[Window]
    """Published windows that do not show this outcome yet."""


def explain(events: Sequence[Event]) -> list[EventStatus]:
    damaged = DamagedBoard.objects.values_list("board", flat=True).union(Replay.objects.values_list("board"))
    boards = partitions.boards_with_ids({event.board_id for event in events}.difference(damaged))
    events = [event for event in events if event.board_id in boards]
    windows = {event: [span.id for span in event.spans(boards[event.board_id])] for event in events}
    behind = {
        (version.window.board_id, version.window.key): version
        for version in Version.objects.select_related("window").filter(
            window__board__in={event.board_id for event in events},
            window__key__in={key for keys in windows.values() for key in keys},
            window__changed=True,
            number=F("window__version"),
        )
    }
    bans = Q(player__in={event.player_id for event in events}, action__in=[Action.BAN, Action.LIFT_BAN])
    last_ban = {entry.player_id: entry for entry in AuditEntry.objects.filter(bans).order_by("pk")}
    entries = corrections_of(events)

    statuses = []
    for event in events:
        correction = entries[event.pk][0] if entries[event.pk] else None
        changes = [entry.at for entry in (correction, last_ban.get(event.player_id)) if entry]
        lacking = defaultdict(list)
        for key in windows[event]:
            if (version := behind.get((event.board_id, key))) and version.published_at:
                if event.position > version.computed_through:
                    lacking["late"].append(version.window)
                elif changes and max(changes) > version.published_at:
                    lacking["corrected"].append(version.window)
        outcome = _outcome(event, lacking)
        outdated = lacking["corrected"] + (lacking["late"] if outcome == "late" else [])
        statuses.append(EventStatus(event, boards[event.board_id], outcome, correction, outdated))
    return statuses


def corrections_of(events: Sequence[Event]) -> dict[int, list[AuditEntry]]:
    """For each event, the audit entries of the corrections that changed it, newest first."""
    in_bulk = defaultdict(list)
    for correction_pk, event_pk in CorrectedEvent.objects.filter(event__in=events).values_list(
        "correction", "event"
    ):
        in_bulk[correction_pk].append(event_pk)
    found = defaultdict(list)
    entries = AuditEntry.objects.all()
    of_many = entries.filter(correction__in=in_bulk, action__in=BULK_ACTIONS)
    for entry in sorted([*entries.filter(event__in=events), *of_many], key=lambda each: -each.pk):
        for event_pk in [entry.event_id] if entry.event_id else in_bulk[entry.correction_id or 0]:
            found[event_pk].append(entry)
    return found


def last_correction(event_pks: Sequence[int]) -> QuerySet[AuditEntry]:
    """The audit entries of the newest correction that changed any of these."""
    corrected = CorrectedEvent.objects.filter(event__in=event_pks)
    return AuditEntry.objects.filter(correction=corrected.aggregate(last=Max("correction"))["last"] or 0)


def _outcome(event: Event, lacking: Mapping[str, list[Window]]) -> Outcome:
    if event.state != Event.State.COUNTED:
        return "revoked" if event.state == Event.State.REVOKED else "unverified"
    if event.player.banned:
        return "banned"
    return "late" if "late" in lacking else "corrected" if "corrected" in lacking else "counted"
