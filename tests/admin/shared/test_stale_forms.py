"""Each test opens a form, changes something behind its back, and then sends it."""

import pytest
from django.contrib.auth.models import Group

from scores.actions.setup import boards
from scores.admin.shared import stale
from scores.admin.shared.base import url
from scores.models import ApiKey, AuditEntry, Job
from tests.admin.support import LAST_YEAR, as_shown, board_pk, event_pk, player_pk, shown_on, words
from tests.support.history import ban, correct

pytestmark = pytest.mark.only_on("sqlite")


def test_settings_neither_undo_a_colleague_nor_claim_to_have_changed_fixed_rules(api, admin):
    api.create_board("b", public=True, tiebreaks=[{"name": "x"}], ends_at="2090-01-01T00:00:00Z")
    page = "scores_board_change", board_pk("b")
    form = as_shown(admin, *page) | {"name": "Cup"}
    api.patch("/v1/boards/b", {"public": False, "ends_at": "2091-01-01T00:00:00Z", "tiebreaks": []}).expect(
        200
    )
    reply = admin.post(url(*page), form)
    assert "Public: was yes , and is now no" in words(reply)
    assert "Tie-breaks: was x, desc, 0, number , and is now nothing" in words(reply)
    again = reply.context["form"]
    assert [again[name].value() for name in ("name", "public")] == ["Cup", False]
    assert (again["ends_at"].value().year, again["tiebreaks"].value()[0]) == (2091, "")
    assert api.get("/v1/boards/b").json["name"] == "b"

    form = as_shown(admin, *page) | {"operator": "best"}
    api.submit("kai", 1, "b").expect(201)
    assert "is now fixed by the first score" in admin.send(*page, **form)


def test_publishing_and_exporting_keep_to_the_version_shown(api, admin, work, published):
    export = admin.get(url("scores_board_ranking", board_pk(), window="2025-05")).context["export_url"]
    api.submit("cat", 1, occurred_at=LAST_YEAR).expect(201)
    work()
    form = as_shown(admin, "scores_window_publish", published.pk) | {"reason": "Mine"}
    api.post("/v1/windows/2025-05/publish", {"reason": "Theirs"}).expect(202)
    work()
    api.submit("cat", 1, occurred_at=LAST_YEAR).expect(201)
    work()
    page = admin.send("scores_window_publish", published.pk, **form)
    assert "The next version: was 2 , and is now 3" in page
    assert not AuditEntry.objects.filter(reason="Mine").exists()

    assert "main-2025-05-v1.csv" in admin.get(export)["Content-Disposition"]
    was_live = admin.get(url("scores_board_export", board_pk(), window="2025-05", version=0), follow=True)
    assert "version 2 was published meanwhile" in words(was_live)
    assert "provisional.csv" in admin.get(url("scores_board_export", board_pk()))["Content-Disposition"]


def test_a_correction_takes_only_the_events_that_it_counted(api, admin):
    chosen = {"action": "revoke", "proof_ref": "m1"}
    api.submit("a", 1, proof_ref="m1").expect(201)
    assert "With the proof m1, on main." in admin.read("scores_event_correct", **chosen)
    form = as_shown(admin, "scores_event_correct", **chosen) | {"reason": "Rigged"}
    api.submit("b", 1, proof_ref="m1").expect(201)
    reply = admin.post(url("scores_event_correct", **chosen), form)
    assert ("was 1 , and is now 2" in words(reply), len(api.top())) == (True, 2)
    assert "Revoked 2 events" in admin.send("scores_event_correct", query=chosen, **form | shown_on(reply))


def test_forms_about_a_player_notice_an_avatar_and_a_ban(api, admin):
    api.put("/v1/players/ann", {"name": "Ann"}).expect(200)
    pk = player_pk("ann")
    rename, ban = (as_shown(admin, f"players_player_{page}", pk) for page in ("profile", "ban"))
    api.put("/v1/players/ann", {"name": "Ann", "avatar": "https://example.org/a.png"}).expect(200)
    reply = admin.post(url("players_player_profile", pk), rename | {"name": "Anne", "reason": "Asked"})
    assert [field.value() for field in reply.context["form"]] == [
        "Anne",
        "https://example.org/a.png",
        "Asked",
    ]

    api.patch("/v1/players/ann", {"banned": True, "reason": "Aimbot"}).expect(200)
    page = admin.send("players_player_ban", pk, **ban | {"reason": "Wallhack"})
    assert all(text in page for text in ("is now banned by key:", "Aimbot", "Wallhack", "banned already"))
    assert "keeps their present id banned" in admin.read("players_player_erase", pk)


def test_an_import_is_confirmed_only_as_it_was_previewed(admin, work):
    job = admin.upload(b"user_id,points\nann,1", window="2025-04")
    work()
    form = shown_on(admin.get(url("scores_job_change", job.pk)))
    Job.objects.update(options=job.options | {"window": "2025-03"})
    assert "How the file is read" in admin.send("scores_job_import", job.pk, **form)
    assert Job.objects.get().state == "checked"


def test_deleting_a_board_says_what_goes_with_it(api, admin, make_key, published):
    api.create_board("other")
    make_key("read", ["main", "other"])
    form = as_shown(admin, "scores_board_delete", board_pk()) | {"confirm": "main"}
    make_key("write", ["main"])
    page = admin.send("scores_board_delete", board_pk(), **form)
    assert f"was none , and is now {ApiKey.objects.latest('pk').name} The page" in page
    assert "3 events, 1 window and 1 published version" in page
    assert "/v1/scores" in page
    assert "/v1/scores" not in admin.read("scores_board_delete", board_pk("other"))


def test_an_old_page_does_not_revoke_a_newer_key_of_the_same_name(admin):
    for _ in range(2):
        admin.send("scores_apikey_add", name="game", scope="read")
        page = admin.send("scores_apikey_revoke", ApiKey.objects.filter(name="game").earliest("pk").pk)
    assert "revoked already" in page
    assert ApiKey.objects.filter(name="game", revoked_at=None).exists()


@pytest.mark.parametrize("shown", [{}, {"shown": "{"}, {"shown": "{}"}])
def test_a_form_that_does_not_say_what_it_showed_does_nothing(api, admin, shown):
    api.put("/v1/players/ann", {"name": "Ann"}).expect(200)
    ban = url("players_player_ban", player_pk("ann"))
    reply = admin.post(ban, {"reason": "Aimbot"} | shown)
    assert "did not say what its page showed" in words(reply)
    assert not AuditEntry.objects.filter(reason="Aimbot").exists()
    assert admin.post(ban, {"reason": "Aimbot"} | shown_on(reply)).status_code == 302


def test_no_form_acts_between_the_check_and_the_action_of_another(api, admin, staff, monkeypatch):
    monkeypatch.setattr(stale, "TURN_WAIT_SECONDS", 0)
    api.create_board("other")
    colleague, replies = staff(), []

    def rename(client, slug, name):
        page = "scores_board_change", board_pk(slug)
        return client.post(url(*page), as_shown(client, *page) | {"name": name})

    def after_the_check(*args, change_board=boards.change_board):
        monkeypatch.setattr(boards, "change_board", change_board)
        replies.extend(rename(colleague, slug, "Theirs") for slug in ("main", "other"))
        change_board(*args)

    monkeypatch.setattr(boards, "change_board", after_the_check)
    assert rename(admin, "main", "Mine").status_code == 302
    assert [reply.status_code for reply in replies] == [503, 302]
    assert "another change to this is still under way" in replies[0].text
    assert rename(colleague, "main", "Theirs").status_code == 302


def test_djangos_own_forms_take_turns_too(admin, rf, monkeypatch):
    monkeypatch.setattr(stale, "TURN_WAIT_SECONDS", 0)
    page = url("auth_group_change", Group.objects.create(name="Visitors").pk)
    form = {"name": "Guests"} | admin.shown(page)
    with stale.turn(rf.post(page, form)):
        assert admin.post(page, form).status_code == 503
    assert admin.post(page, form).status_code == 302


def test_a_form_notices_a_change_that_was_changed_back(api, admin, published):
    query = {"event": event_pk("ann-1")}
    for action, opposite in (("revoke", "restore"), ("restore", "revoke")):
        query["action"] = action
        form = as_shown(admin, "scores_event_correct", **query) | {"reason": "Mine"}
        correct(api, action, "ann-1").expect(200)
        correct(api, opposite, "ann-1", reason="Another reason").expect(200)
        page = admin.send("scores_event_correct", query=query, **form)
        assert ("Nothing was done" in page, "Another reason" in page) == (True, True)
        correct(api, action, "ann-1").expect(200)

    for name, banned in (("players_player_ban", True), ("players_player_lift_ban", False)):
        form = as_shown(admin, name, player_pk("bob")) | {"reason": "Mine"}
        ban(api, "bob", banned)
        ban(api, "bob", not banned)
        assert "Nothing was done" in admin.send(name, player_pk("bob"), **form)
        ban(api, "bob", banned)
    assert not AuditEntry.objects.filter(reason="Mine").exists()
