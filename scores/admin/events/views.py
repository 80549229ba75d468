"""The ledger: finding events, and dealing with a cheat."""

from collections import defaultdict
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.utils.http import url_has_allowed_host_and_scheme

from players import merges
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import corrections
from scores.actions.submit.refused_events import KEPT_FOR
from scores.actions.sync.persist import persist
from scores.admin.boards import board_search
from scores.admin.events import rejects
from scores.admin.shared.base import Crumb, number, picked_board, posted, show, url
from scores.admin.shared.confirmation import ReasonForm, confirm
from scores.admin.shared.stale import fingerprint, last_action
from scores.ledger import damage, search
from scores.ledger.selection import Found, revoked_for_good
from scores.models import Event, SetAside
from scores.queries.boards import partitions
from scores.queries.boards.partitions import busy_now
from scores.queries.history import event_status, refused_events, set_aside
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.corrections import STATES_CHANGED, Action
from scores.rules.text.lists import listed
from scores.rules.windows.times import DAY
from stores.errors import Unavailable

PAGE_SIZE = 50
MOST_AT_ONCE = 2_000
State = Event.State

# For each correction: its past tense, and what follows.
CORRECTIONS: dict[Action, tuple[str, str]] = {
    "revoke": ("Revoked", "Revoked events stay in the ledger but stop counting. You can restore them."),
    "restore": ("Restored", "Restored events count again, unless they are still unverified."),
    "confirm": ("Confirmed", "Confirmed events start to count."),
}


def event_list(request: HttpRequest) -> HttpResponse:
    picked, start = picked_board(request), number(request.GET.get("from"))
    only, state = picked.pk if picked else None, number(request.GET.get("state"))
    context: dict[str, Any] = {"picked": picked}
    if text := request.GET.get("q", "").strip():
        boards, left_out = board_search.for_event_ids(picked)
        matches = _matches(text, only, boards, start)
        by = request.GET.get("by", "")
        by = by if by in matches else next(iter(matches), "")
        page = matches.get(by, search.EventPage([]))
        on_board = Q(board=picked) if picked else Q()
        context |= {
            "text": text,
            "matches": list(matches),
            "by": by,
            "id_boards": left_out and board_search.SEARCHED_BY_EVENT_ID,
            "refused": rejects.refused(refused_events.matching(text).filter(on_board)),
            "set_aside": rejects.set_aside(set_aside.matching(text).filter(on_board)),
        }
    elif state in (State.UNVERIFIED, State.REVOKED):
        page, context["state"] = search.events_in_state(state, only, PAGE_SIZE, start), state
    else:
        page = search.newest_events(only, PAGE_SIZE, start)
    if picked:
        condition = {"player": "user_id", "proof": "proof_ref"}.get(context.get("by", ""))
        given = {condition: text} if condition else {}
        if "state" in context:
            given["action"] = "restore" if state == State.REVOKED else "confirm"
        context["correct_all"] = url("scores_board_correct", picked.pk, **given)
    statuses = event_status.explain(page.events)
    return show(request, "events", "Events", statuses=statuses, next_from=page.next_from, **context)


def refused_list(request: HttpRequest) -> HttpResponse:
    text = request.GET.get("q", "").strip()
    found = refused_events.matching(text) if text else refused_events.newest_first()
    if start := number(request.GET.get("from")):
        found = found.filter(pk__lte=start)
    rows = rejects.refused(found, PAGE_SIZE + 1)
    next_from = rows.pop()[0].pk if len(rows) > PAGE_SIZE else None
    context: dict[str, Any] = {"refused": rows, "next_from": next_from, "days": KEPT_FOR // DAY}
    if text:
        context["set_aside"] = rejects.set_aside(set_aside.matching(text))
    return show(request, "refused", "Refused events", _crumbs(), **context)


def event_page(request: HttpRequest, pk: int) -> HttpResponse:
    event = next(iter(search.events_with_pks([pk])), None)
    if event is None:
        raise Http404
    board = event.board.rules
    damage.require_whole_totals([board])
    (status,) = event_status.explain([event])
    context = {
        "spans": event.spans(board),
        "revoked_for_good": revoked_for_good([event.pk]),
        "history": event_status.corrections_of([event])[event.pk],
        "refused": rejects.refused(refused_events.newest_first().filter(digest=event.digest)),
        "set_aside": rejects.set_aside(SetAside.objects.filter(board=board.id, digest=event.digest)),
    }
    return show(request, "event", event.shown_id, _crumbs(), event=event, status=status, **context)


def correct(request: HttpRequest) -> HttpResponse:
    """Of the events that the address names: one, a selection, or all with a proof."""
    action: Any = request.GET.get("action")
    if action not in CORRECTIONS:
        raise Http404
    past_tense, consequence = CORRECTIONS[action]
    picked, back = picked_board(request), _back(request)
    if proof := request.GET.get("proof_ref"):
        with suppress(Unavailable):
            persist(busy_now(), seconds=0)
    chosen = [number(pk) or 0 for pk in request.GET.getlist("event")]
    targets = search.among(
        proof, chosen, STATES_CHANGED[action], picked.pk if picked else None, MOST_AT_ONCE + 1
    )
    boards = partitions.boards_with_ids(board_pk for _, board_pk, _ in targets)
    targets = [target for target in targets if target[1] in boards]
    if not targets:
        messages.warning(request, f"Nothing to {action}: no chosen event is in a state that this changes.")
        return redirect(back)
    batch, has_more = sorted(targets)[:MOST_AT_ONCE], len(targets) > MOST_AT_ONCE

    def apply(reason: str) -> str:
        by_board = defaultdict(list)
        for pk, board_pk, player_pk in batch:
            by_board[board_pk].append(Found(player_pk, pk))
        changed = sum(
            corrections.correct(boards[board_pk], found, action, reason, actor(request)).changed
            for board_pk, found in by_board.items()
        )
        rest = " More events match: repeat this for the rest." if has_more else ""
        return f"{past_tense} {changed:,} event{pluralize(changed)}.{rest}"

    on_boards = listed(sorted(boards[board_pk].slug for board_pk in {board_pk for _, board_pk, _ in batch}))
    lines = [
        f"With the proof {proof}, on {on_boards}." if proof else f"On {on_boards}.",
        consequence,
        "Open windows change at once. Published ones need a new version to show it.",
    ]
    if has_more:
        lines.append(f"More events match. These are the first {MOST_AT_ONCE:,}; repeat this for the rest.")
    first = search.events_with_pks([pk for pk, _, _ in batch[:PAGE_SIZE]])
    return confirm(
        request,
        ReasonForm(posted(request)),
        apply,
        title=f"{action.capitalize()} {len(batch):,} event{pluralize(len(batch))}",
        crumbs=_crumbs(),
        back=back,
        facts={
            "The number of events": f"{len(batch):,}",
            "Which events they are": fingerprint(batch),
            "Their last correction": last_action(event_status.last_correction([pk for pk, _, _ in batch])),
        },
        lines=lines,
        danger=action == "revoke",
        statuses=event_status.explain(first),
        unlisted=max(len(batch) - PAGE_SIZE, 0),
    )


def _matches(
    text: str, only: int | None, id_boards: list[BoardRules], start: int | None
) -> dict[str, search.EventPage]:
    pages = {
        "event id": search.events_with_id(text, id_boards),
        "proof": search.events_with_proof(text, only, PAGE_SIZE, start),
    }
    if player := merges.find(text):
        pages["player"] = search.events_of(
            player, [only] if only else search.boards_of(player), PAGE_SIZE, start
        )
    return {by: page for by, page in pages.items() if page.events}


def _back(request: HttpRequest) -> str:
    back = request.GET.get("back", "")
    is_ours = back.startswith("/") and url_has_allowed_host_and_scheme(back, allowed_hosts=None)
    return back if is_ours else url("scores_event_changelist")


def _crumbs() -> list[Crumb]:
    return [("Events", url("scores_event_changelist"))]
