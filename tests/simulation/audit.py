"""After the faults: what the service holds, against what it acknowledged."""

from collections import Counter
from copy import copy
from itertools import zip_longest

from tests.simulation.clients import PATIENCE_SECONDS
from tests.simulation.combined import COMBINED_BOARDS, audit_combined
from tests.simulation.replayer import REPLAYED_BOARDS
from tests.support.model import Team, moment, rows_of
from tests.support.waiting import eventually

FAILURES = ("lost", "doubled", "never sent", "altered", "wrong rankings")


def audit(clients, pruner):
    """Figures to report. Those named in FAILURES must be zero."""
    figures = Counter()
    for slug, model in clients.models.items():
        eventually(lambda slug=slug: _is_settled(clients, slug), PATIENCE_SECONDS, interval=0.3)
        # A command that was killed may or may not have set its cutoff. If it has, the worker does the rest.
        cutoff = pruner.shown_cutoff(slug)
        assert pruner.surely_pruned_before[slug] <= cutoff <= clients.may_be_pruned_before[slug]
        model.prune(cutoff)
        stages = [model]
        for merge in clients.merges:
            stages.append(_after_merge(stages[-1], *merge))
        figures.update(_ledger(clients, slug, stages[-1]))
        figures.update(_rankings(clients, slug, stages))
    for slug in COMBINED_BOARDS:
        eventually(lambda slug=slug: _is_settled(clients, slug), PATIENCE_SECONDS, interval=0.3)
        figures.update(audit_combined(clients, slug))
    figures["seats"] = _league(clients)
    for version in list(clients.versions_seen):
        clients.check_version(*version)
    return {**figures, "versions read again": len(clients.versions_seen)}


def _after_merge(before, user_id, into):
    model = copy(before)
    model.merged, model.due_a_seat = dict(before.merged), {}
    model.events = {
        key: copy(each) if each.user_id == user_id else each for key, each in before.events.items()
    }
    model.merge(user_id, into)
    return model


def _is_settled(clients, slug):
    if clients.insist("GET", f"/v1/boards/{slug}").expect(200)["backlog"] != 0:
        return False
    windows = clients.insist("GET", f"/v1/boards/{slug}/windows", limit=1000).expect(200)["items"]
    waiting = {each["window"] for each in windows if each["status"] == "closed" or each["has_changes"]}
    if slug in REPLAYED_BOARDS:  # an event that came just as a replay began may leave its window to staff
        for window in waiting:
            clients.insist("POST", f"/v1/boards/{slug}/windows/{window}/publish", {}).expect(202, 409)
    return not waiting


def _events_once_pruned(clients, slug, model):
    stored, cursor = [], None
    while True:
        page = clients.insist("GET", f"/v1/boards/{slug}/events", limit=1000, cursor=cursor).expect(200)
        stored, cursor = stored + page["items"], page["next_cursor"]
        if not cursor:
            break
    left = [row for row in stored if moment(row["occurred_at"]) < model.pruned_before]
    assert not left, f"{len(left)} events of {slug} have not been pruned"
    return {"items": stored}


def _ledger(clients, slug, model):
    stored = eventually(lambda: _events_once_pruned(clients, slug, model), PATIENCE_SECONDS, 0.3)["items"]
    by_id = {
        row["event_id"]: (row["user_id"], row["points"], row.get("tiebreaks", {}), row["state"])
        for row in stored
    }
    expected = {
        key: (event.user_id, event.points, event.tiebreaks, event.state)
        for key, event in model.kept_events().items()
    }
    return {
        "pruned": len(model.events) - len(expected),
        "lost": len(expected.keys() - by_id.keys()),
        "doubled": len(stored) - len(by_id),
        "never sent": len(by_id.keys() - expected.keys()),
        "altered": sum(by_id[key] != expected[key] for key in by_id.keys() & expected.keys()),
    }


def _rankings(clients, slug, stages):
    """A live ranking has every merge, and a version those that were made before it."""
    figures = Counter()
    for window in stages[0].windows():
        page = clients.insist("GET", f"/v1/boards/{slug}/scores", window=window, limit=1000).expect(200)
        possible = (each for each in reversed(stages) if page["version"])
        model = next(
            (each for each in possible if each.standings(window).rows == rows_of(page["items"])), stages[-1]
        )
        if model.settings["teams"]:
            page = clients.insist("GET", f"/v1/boards/{slug}/teams", window=window).expect(200)
            figures["team rankings"] += 1
            figures["wrong rankings"] += page["items"] != model.team_rows(window)
        for segment in [None, *model.segments()]:
            part = {"team": segment.name} if isinstance(segment, Team) else {"segment": segment}
            query = {"window": window, "limit": 1000, **part}
            page = clients.insist("GET", f"/v1/boards/{slug}/scores", **query).expect(200)
            found, expected = rows_of(page["items"]), model.standings(window, segment).rows
            figures["published rankings" if page["version"] else "live rankings"] += 1
            if differences := [pair for pair in zip_longest(found, expected) if pair[0] != pair[1]]:
                print(f"{slug} {query}, version {page['version']}, differs from the model: {differences}")
            figures["wrong rankings"] += bool(differences)
    return figures


def _league(clients):
    """How many seats were checked."""
    model = clients.models["cup"]
    for event in model.events.values():  # a request may have raced a ban or a correction, and counted briefly
        model.due_a_seat.setdefault(event.windows[0], {}).setdefault(event.user_id, next(model.steps))
    return sum(
        clients.league.check(window, due, clients.must_sit[window], doubt=120)
        for window, due in sorted(model.due_a_seat.items())
    )
