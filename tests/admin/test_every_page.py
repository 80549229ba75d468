"""What must hold on each page, whichever it is."""

import re
import threading

import pytest
from django.contrib import admin as django_admin
from django.contrib.auth.models import Permission
from django.core.cache import cache
from django.db import connection

from scores.actions.history import replay
from scores.actions.moderation import bulk_corrections
from scores.actions.submit import refused_events
from scores.admin.shared.base import ConsoleAdmin, url
from scores.imports.unfinished import begin
from scores.models import ApiKey, AuditEntry, Checkpoint, ImportRun, Job, SetAside, UnfinishedImport, Webhook
from scores.queries.boards import catalog
from scores.rules.api.refusals import Code, Refusal
from scores.rules.scoring.corrections import Where
from scores.rules.scoring.events import Submission
from stores import clock
from tests.admin.support import LAST_YEAR, board_pk, event_pk, player_pk, words

MARKUP = '<img src=x onerror="go()">'

# Written out, so that a page which is added, or whose permission is changed, fails a test.
PERMISSIONS = {
    "scores_board": {
        "view_board": "changelist change ranking export windows teams teams_export league"
        " choices source_choices segment_choices team_choices",
        "add_board": "add",
        "change_board": "end",
        "delete_board": "delete",
        "import_event": "import abandon undo_import",
        "correct_event": "correct",
        "rebuild_board": "verify rebuild",
    },
    "players_player": {
        "view_player": "changelist by_id change",
        "change_player": "profile",
        "ban_player": "ban lift_ban",
        "export_player": "export export_unregistered",
        "merge_player": "merge",
        "erase_player": "erase mentions erase_unregistered",
    },
    "scores_event": {
        "view_event": "changelist change refused corrections",
        "correct_event": "correct dismiss undo",
    },
    "scores_window": {"view_board": "changelist change compare", "publish_window": "preview publish"},
    "scores_apikey": {"view_apikey": "changelist", "add_apikey": "add", "revoke_apikey": "revoke"},
    "scores_webhook": {
        "view_webhook": "changelist change",
        "add_webhook": "add",
        "change_webhook": "test resume replay",
        "delete_webhook": "delete",
    },
    "scores_job": {
        "view_job": "changelist",
        "view_board": "change cancel",
        "import_event": "import",
        "change_board": "replay",
        "correct_event": "correct",
    },
    "scores_auditentry": {"view_auditentry": "changelist"},
}
SECRETIVE = ("view_apikey", "view_webhook")
NEEDS = {
    f"{model}_{page}": permission
    for model, permissions in PERMISSIONS.items()
    for permission, pages in permissions.items()
    for page in pages.split()
}


@pytest.fixture
def addresses(api, admin, work, published):
    """Of every page, on a service where each text that a caller can set is markup."""
    api.patch("/v1/boards/main", {"name": MARKUP}).expect(200)
    fields = {"name": MARKUP, "proof_ref": MARKUP, "metadata": {MARKUP: MARKUP}, "occurred_at": LAST_YEAR}
    api.submit(MARKUP, 99, event_id=MARKUP, **fields).expect(201)
    api.post(f"/v1/windows/{published.key}/publish", {"reason": MARKUP}).expect(202)
    work()
    api.post("/v1/corrections", {"action": "revoke", "event_id": MARKUP, "reason": MARKUP}).expect(200)
    api.submit(MARKUP, 1, verified=False).expect(201)
    api.submit(MARKUP, 1).expect(201)
    api.create_board("clans", teams=True, segments=["of:*"], league={"size": 2, "tiers": [MARKUP]})
    api.submit(MARKUP, 1, "clans", team=MARKUP, segment=f"of:{MARKUP}").expect(201)
    aside = SetAside.objects.create(
        board_id=board_pk(), position=1, cause="conflict", detail=MARKUP, content=MARKUP, user_id=MARKUP
    )
    sent = {"user_id": MARKUP, "event_id": MARKUP, "proof_ref": MARKUP, "points": 1}
    refused_events.remember(
        catalog.board("main"), Submission.parse(sent), Refusal(Code.EVENT_CONFLICT, MARKUP)
    )
    refused_events.wait_until_stored()
    admin.send("scores_apikey_add", name=MARKUP, scope="read")
    admin.send("scores_window_preview", published.pk)
    admin.send("scores_window_compare", published.pk)
    job = admin.upload(
        f"user_id,name,points\n{MARKUP},{MARKUP},1".encode(), MARKUP + ".csv", window="2025-04"
    )
    work()

    begin(catalog.board("main"), "cut short", [published.key], MARKUP, MARKUP)

    webhook = Webhook.objects.create(url="https://prizes.invalid/", sent_through=0, paused=True)
    webhook.deliveries.create(at=1, type="test", error=MARKUP, milliseconds=1)

    plan = bulk_corrections.plan_correction(
        catalog.board("main"), Where.parse({"user_id": MARKUP, "proof_ref": MARKUP}), "restore"
    )
    bulk_corrections.start_dry_run(catalog.board("main"), plan, MARKUP)
    trial = replay.request(catalog.board("main"), {"name": MARKUP * 2, "ties": "first"}, MARKUP, dry_run=True)
    work()

    own_pks = {"dismiss": aside.pk, "abandon": UnfinishedImport.objects.get().pk}
    own_pks["undo_import"] = ImportRun.objects.create(board_id=board_pk(), position=1).pk
    own_pks |= dict.fromkeys(["teams", "league", "segment_choices", "team_choices"], board_pk("clans"))
    pks = {
        "scores_board": board_pk(),
        "players_player": player_pk(MARKUP),
        "scores_event": event_pk(MARKUP),
        "scores_window": published.pk,
        "scores_apikey": ApiKey.objects.get(name=MARKUP).pk,
        "scores_job": job.pk,
        "scores_webhook": webhook.pk,
    }
    found = {}
    for model, model_admin in django_admin.site._registry.items():
        prefix = f"{model._meta.app_label}_{model._meta.model_name}"
        for page in model_admin.pages if isinstance(model_admin, ConsoleAdmin) else []:
            pk = own_pks.get(page.name, pks.get(prefix))
            name = f"{prefix}_{page.name}"
            found[name] = url(name, *[pk] * (":pk>" in page.route))
    found["scores_event_correct"] += f"?action=restore&event={event_pk(MARKUP)}"
    found["scores_job_replay"] = url("scores_job_replay", trial.pk)
    return found


def readable(addresses):
    """Those that answer a GET with a page, and the searches."""
    others = (
        "export",
        "verify",
        "rebuild",
        "by_id",
        "unregistered",
        "dismiss",
        "preview",
        "cancel",
        "job_import",
        "job_correct",
        "undo",
        "test",
        "choices",
    )
    return [
        url("index"),
        url("scores_job_change", Job.objects.get(kind=Job.Kind.DRY_RUN).pk),
        *(address for name, address in addresses.items() if not name.endswith(others)),
        url("players_player_changelist", q=MARKUP),
        url("scores_event_changelist", q=MARKUP),
        url("scores_board_ranking", board_pk(), q=MARKUP),
        url("scores_board_ranking", board_pk(), window="2025-05", rank=2),
    ]


@pytest.mark.only_on("sqlite")
def test_each_page_and_action_needs_its_permission(addresses, staff, stranger):
    assert addresses.keys() == NEEDS.keys()
    everything = set(Permission.objects.values_list("codename", flat=True))
    lacking = {needed: staff(permissions=everything - {needed}) for needed in set(NEEDS.values())}
    before = AuditEntry.objects.count(), list(Job.objects.values())

    for name, address in addresses.items():
        for method in ("get", "post"):
            assert getattr(lacking[NEEDS[name]], method)(address).status_code == 403, name
            assert getattr(stranger, method)(address).url.startswith("/admin/login/"), name
    assert (AuditEntry.objects.count(), list(Job.objects.values())) == before


@pytest.mark.only_on("sqlite")
def test_viewers_look_and_moderators_correct(addresses, staff):
    def open_to(client):
        return {name for name, address in addresses.items() if client.get(address).status_code != 403}

    viewer, moderator = staff("Viewers"), staff("Moderators")
    assert open_to(viewer) == {
        name for name, needed in NEEDS.items() if needed.startswith("view_") and needed not in SECRETIVE
    }
    more = {NEEDS[name] for name in open_to(moderator) - open_to(viewer)}
    assert more == {"correct_event", "ban_player", "change_player", "export_player", "publish_window"}

    assert moderator.post(addresses["scores_board_change"], {"name": "x"}).status_code == 403
    assert moderator.post(addresses["scores_job_cancel"]).status_code == 403
    assert "onerror" not in words(moderator.get(addresses["scores_job_change"])).split("Windows:")[1]


@pytest.mark.only_on("sqlite")
def test_staff_without_permissions_see_no_data(addresses, staff):
    assert "onerror" not in staff(permissions=[]).read("index")


def test_callers_text_stays_text_and_nothing_loads_from_elsewhere(addresses, admin):
    shown = 0
    for address in readable(addresses):
        reply = admin.get(address)
        assert reply.status_code == 200, address
        assert "<img src=x" not in reply.text, address
        assert not re.search(r'(src|href)="(https?:)?//', reply.text), address
        shown += "&lt;img src=x" in reply.text
    assert shown >= 25


@pytest.mark.only_on("sqlite")
def test_the_ledger_and_standings_have_no_forms(addresses, admin, published):
    event = event_pk("ann-1")
    for path in ("event/add/", f"event/{event}/delete/", f"window/{published.pk}/delete/", "standing/"):
        assert admin.post(f"/admin/scores/{path}", {"post": "yes"}).status_code == 404
    admin.post(f"/admin/scores/event/{event}/change/", {"points": 1})
    entries = AuditEntry.objects.values_list("pk", flat=True)
    before = list(entries)
    admin.post(
        "/admin/scores/auditentry/", {"action": "delete_selected", "_selected_action": before, "post": 1}
    )
    assert "Points 30" in admin.read("scores_event_change", event)
    assert list(entries.all()) == before


@pytest.mark.only_on("sqlite")
def test_every_page_opens_with_redis_down_and_says_so(addresses, admin, redis_server):
    redis_server.kill()
    for address in readable(addresses):
        reply = admin.get(address)
        assert (reply.status_code, "Redis is down" in reply.text) == (200, True), address
    assert "ann 30" in admin.read("scores_board_ranking", board_pk(), window="2025-05")
    assert admin.get(addresses["scores_board_export"]).status_code == 503
    assert "Try again" in admin.send("players_player_erase", player_pk("ann"), confirm="ann")


@pytest.mark.only_on("sqlite")
def test_a_silent_process_raises_an_alarm_everywhere(admin):
    for process, name in (("persist", "persist worker"), ("jobs", "job worker"), ("beat", "Beat")):
        for page in ("scores_event_changelist", "scores_job_changelist", "scores_webhook_changelist"):
            assert f"{name} is silent" in admin.read(page)
        cache.set(f"heartbeat:{process}", clock.now())
        assert f"{name} is silent" not in admin.read("scores_event_changelist")


def test_a_restored_ledger_raises_an_alarm_everywhere(admin):
    Checkpoint.objects.update(ledger_behind=True)
    for page in ("index", "scores_apikey_changelist", "players_player_changelist"):
        assert "finish_restore" in admin.read(page)


@pytest.mark.only_on("mariadb")
@pytest.mark.parametrize("fault", ["kill", "freeze"])
def test_with_sql_down_or_hung_a_page_says_so(admin, mariadb, fault):
    getattr(mariadb, fault)()
    # A page that waited for the database would get its answer, and be served.
    thaw = threading.Timer(10, mariadb.thaw)
    thaw.start()
    reply = admin.get("/admin/")
    thaw.cancel()
    assert (reply.status_code, "SQL is unavailable" in reply.text) == (503, True)
    assert admin.get("/docs").status_code == 200


def test_nonsense_in_an_address_is_no_crash(addresses, admin):
    names = (
        "q rank offset cursor version from board state page span old new by event period"
        " tier group team after preset window"
    )
    for address in readable(addresses):
        for value, some in (
            (2**62, names.split()[1:-1]),
            ("\x00-1", names.split()[:-1]),
            (10**30, ["offset", "window"]),
        ):
            assert admin.get(address, dict.fromkeys(some, value)).status_code in (200, 302, 404), address


@pytest.mark.only_on("sqlite")
def test_queries_do_not_grow_with_the_data_or_scan_it(addresses, admin, api, work):
    def queries():
        asked = {}
        for address in readable(addresses):
            admin.get(address)
            statements = asked[address] = []
            connection.connection.set_trace_callback(statements.append)
            admin.get(address)
            connection.connection.set_trace_callback(None)
        return asked

    few = queries()
    for when, verified in ((LAST_YEAR, True), (None, True), (None, False)):
        user_ids = [MARKUP] * 30 + [f"p{number}" for number in range(60)]
        common = {"points": 2, "occurred_at": when, "verified": verified, "proof_ref": MARKUP}
        api.submit_batch([{"user_id": user_id, **common} for user_id in user_ids])
    work()
    for address, statements in queries().items():
        assert len(statements) == len(few[address]) <= 30, address
        for statement in statements:
            for *_, step in connection.connection.execute(f"EXPLAIN QUERY PLAN {statement}"):
                newest_players = statement.endswith(
                    'FROM "players_player" ORDER BY "players_player"."id" DESC LIMIT 51'
                )
                assert newest_players or not re.match(
                    "SCAN (scores_event|scores_standing|players_player)", step
                ), statement


@pytest.mark.only_on("sqlite")
def test_a_huge_number_in_an_address_is_not_found(addresses, admin):
    for address in {*addresses.values(), url("auth_user_reset_factor", 1)}:
        if (huge := re.sub(r"/\d+/", f"/{10**30}/", address)) != address:
            assert (admin.get(huge).status_code, admin.post(huge).status_code) == (404, 404), address
