import json
import re

import pytest
from django.contrib.auth.models import Group, User
from django.contrib.sessions.models import Session

from players.models import Player
from scores.admin.boards.board_form import PRESETS
from scores.admin.shared.base import url
from scores.models import ApiKey, AuditEntry
from scores.queries.history import player_export
from tests.admin.support import as_shown, board_pk

pytestmark = pytest.mark.only_on("sqlite")  # the actions behind these forms are tested on both


def test_each_preset_makes_a_board(api, admin):
    for preset in PRESETS:
        typed = as_shown(admin, "scores_board_add", preset=preset) | {"slug": preset}
        if "sources_boards" in typed:
            typed["sources_boards"] = "later-*"
        admin.send("scores_board_add", **typed)
    boards = {board["slug"]: board for board in api.get("/v1/boards").json["items"]}
    assert boards.keys() == {"main", *PRESETS}
    assert [boards["laps"][field] for field in ("operator", "order", "periods")] == [
        "best",
        "asc",
        ["weekly", "all_time"],
    ]
    assert (boards["championship"]["sources"]["points"][0], boards["active"]["sources"]["days"]) == (25, 14)
    assert boards["regional"]["segments"] == ["americas", "asia", "europe"]
    assert [boards["laps"][field] for field in ("decimals", "format", "row_metadata")] == [
        3,
        "duration",
        ["car"],
    ]
    assert [each["name"] for each in boards["league"]["tiebreaks"]] == ["goal_difference", "goals"]
    assert (boards["puzzle"]["operator"], boards["puzzle"]["periods"]) == ("earliest", ["daily"])
    assert (boards["rating"]["min_events"], boards["rating"]["row_metadata"]) == (10, None)


def test_tiebreaks_bounds_and_row_metadata_are_typed_in(api, admin):
    typed = {
        "slug": "rally",
        "tiebreaks_2_name": "penalty",
        "tiebreaks_2_order": "asc",
        "tiebreaks_2_decimals": 1,
        "tiebreaks_2_format": "duration",
        "min_points": "1:23.5",
        "max_points": "1:00:00",
        "row_metadata": "car model, tyres",
    }
    admin.send("scores_board_add", **as_shown(admin, "scores_board_add", preset="laps") | typed)
    board = api.get("/v1/boards/rally").json
    assert board["tiebreaks"] == [{"name": "penalty", "order": "asc", "decimals": 1, "format": "duration"}]
    assert (board["min_points"], board["max_points"]) == (83.5, 3600)
    assert board["row_metadata"] == ["car model", "tyres"]

    shown = as_shown(admin, "scores_board_change", board_pk("rally"))
    assert (shown["min_points"], shown["tiebreaks_1_name"]) == ("1:23.5", "penalty")
    for cleared, row_metadata in (({}, []), ({"row_time": ""}, None)):
        cleared |= {"tiebreaks_1_name": "", "row_metadata": ""}
        shown = as_shown(admin, "scores_board_change", board_pk("rally"))
        admin.send("scores_board_change", board_pk("rally"), **shown | cleared)
        board = api.get("/v1/boards/rally").json
        assert (board["tiebreaks"], board["row_metadata"]) == ([], row_metadata)


@pytest.mark.parametrize("row_metadata", [None, [], ["a,b", " c"]])
@pytest.mark.parametrize("has_events", [False, True])
def test_saving_leaves_the_score_settings_alone(api, admin, work, row_metadata, has_events):
    bounds = {"decimals": 3, "format": "duration", "min_points": 0, "max_points": "83.456"}
    api.create_board("b", tiebreaks=[{"name": "x", "decimals": 2}], row_metadata=row_metadata, **bounds)
    if has_events:
        api.submit("kai", 1, "b").expect(201)
        work()
    form = as_shown(admin, "scores_board_change", board_pk("b")) | {"format": "number"}
    assert "Saved" in admin.send("scores_board_change", board_pk("b"), **form)
    assert AuditEntry.objects.get(action="change_board").details == {"format": ["duration", "number"]}


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"slug": "main"}, "slug"),
        ({"segments": "EU"}, "segments"),
        ({"segments": "north america, europe"}, "segments"),
        ({"tiebreaks_1_name": "goal difference"}, "tiebreaks"),
        ({"tiebreaks_1_name": "goals", "tiebreaks_3_name": "Goals"}, "tiebreaks"),
        ({"min_points": "1:30"}, "min_points"),
        ({"min_points": "1:75", "format": "duration"}, "min_points"),
        ({"max_points": "1:23.456", "format": "duration", "decimals": 2}, "max_points"),
        ({"ties": "dense", "partitions": 2}, "partitions"),
    ],
)
def test_a_refusal_lands_on_its_field(admin, given, field):
    reply = admin.post(url("scores_board_add"), as_shown(admin, "scores_board_add") | {"slug": "b"} | given)
    assert list(reply.context["form"].errors) == [field]


def test_a_new_board_is_refused_in_the_forms_own_words(admin):
    def errors(preset="ladder", **given):
        form = as_shown(admin, "scores_board_add", preset=preset) | {"slug": "b"} | given
        return admin.post(url("scores_board_add", preset=preset), form).context["form"].errors

    assert errors("tournament").keys() == {"starts_at", "ends_at"}
    paris = errors(timezone="Europe/Paris", starts_at="2030-03-31T02:30", ends_at="2030-10-27T02:30")
    assert ("skip 02:30" in paris["starts_at"][0], "repeat 02:30" in paris["ends_at"][0]) == (True, True)
    assert errors(min_points=2, max_points=1)["min_points"] == ["Must not exceed “Most points in one event”."]
    assert "when “Equal scores” is “Share it" in errors(ties="dense", partitions=2)["partitions"][0]
    assert "first score fixes" in admin.read("scores_board_add")


def test_a_season_is_in_the_boards_zone(api, admin):
    season = {"slug": "cup", "timezone": "Asia/Tokyo", "starts_at": "2030-01-01T09:00"}
    admin.send("scores_board_add", **as_shown(admin, "scores_board_add") | season)
    assert api.get("/v1/boards/cup").json["starts_at"] == "2030-01-01T00:00:00Z"


def test_saving_changes_only_what_was_edited(api, admin, work):
    times = {"starts_at": "2020-01-01T00:00:00.000005Z", "ends_at": "2090-01-01T00:00:00.5Z"}
    api.create_board("b", periods=["weekly", "all_time", "daily"], timezone="Europe/Paris", **times)
    api.submit("kai", 1, "b").expect(201)
    work()
    form = as_shown(admin, "scores_board_change", board_pk("b")) | {"name": "Cup", "slug": "cup"}
    assert "Saved" in admin.send("scores_board_change", board_pk("b"), **form)
    assert AuditEntry.objects.get(action="change_board").details == {"name": ["b", "Cup"]}
    assert "Changed “Name” from b to Cup." in admin.read("scores_auditentry_changelist")


def test_deleting_a_board_needs_its_slug(api, admin):
    assert "not the same" in admin.send("scores_board_delete", board_pk(), confirm="yes")
    admin.send("scores_board_delete", board_pk(), confirm="main")
    api.get("/v1/boards/main").expect(404)


def test_a_key_is_shown_once_and_can_be_revoked(api, admin):
    api.create_board("other")
    reply = admin.post(url("scores_apikey_add"), {"name": "game", "scope": "write", "boards": "main"})
    secret = re.search(r"lb_\w+", reply.text)[0]
    assert "no-store" in reply["Cache-Control"]
    assert secret not in f"{reply.cookies}{[session.get_decoded() for session in Session.objects.all()]}"
    assert secret not in admin.read("scores_apikey_changelist")
    game = api.with_key(secret)
    game.submit("kai", 1).expect(201)
    game.submit("kai", 1, "other").expect(403)
    admin.send("scores_apikey_revoke", ApiKey.objects.get(name="game").pk)
    game.submit("kai", 1).expect(401)


def test_failed_logins_lock_out_even_with_redis_down(stranger, redis_server, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    User.objects.create_superuser("ops", password="right")
    redis_server.kill()

    def log_in(password, **meta):
        return stranger.post("/admin/login/", {"username": "ops", "password": password}, **meta)

    assert [log_in("wrong").status_code for _ in range(5)] == [200, 200, 200, 200, 429]
    assert "Too many failed logins" in log_in("right", HTTP_X_FORWARDED_FOR="192.0.2.9").text
    assert log_in("right", REMOTE_ADDR="192.0.2.1").url == "/admin/"
    assert "ops" in stranger.get("/admin/axes/accessattempt/").text


def test_an_account_made_in_the_console_gets_its_group(admin):
    moderators = Group.objects.get(name="Moderators")
    passwords = dict.fromkeys(["password1", "password2"], "a long pass phrase")
    admin.post(
        "/admin/auth/user/add/", {"username": "mo", "is_staff": "on", "groups": [moderators.pk], **passwords}
    )
    assert User.objects.get(username="mo", is_staff=True).has_perm("players.ban_player")


def test_stock_pages_for_accounts_open(admin):
    for path in (
        "auth/user/",
        "auth/user/add/",
        "auth/group/add/",
        "password_change/",
        "scores/",
        "search/?s=a",
    ):
        assert admin.get(f"/admin/{path}", follow=True).status_code == 200


def test_a_retention_is_saved_only_after_its_loss_is_shown(api, admin, work):
    api.create_board("b", periods=["all_time"], row_metadata=["car"])
    for day in (1, 2):
        api.submit("kai", day, "b", occurred_at=f"2020-01-0{day}T00:00:00Z", metadata={"car": "red"}).expect(
            201
        )
    api.submit("kai", 4, "b").expect(201)
    work()
    form = as_shown(admin, "scores_board_change", board_pk("b")) | {"retention_days": "30"}

    for agreed_to in ({}, {"confirmed_days": "60"}):
        page = admin.send("scores_board_change", board_pk("b"), **form | agreed_to)
        assert "Delete 2 events for good?" in page
        assert api.get("/v1/boards/b").json["retention_days"] is None
    assert "Saved" in admin.send("scores_board_change", board_pk("b"), **form, confirmed_days="30")
    assert AuditEntry.objects.get(action="change_board").details == {"retention_days": [None, 30]}
    work()
    assert "have been added to totals and deleted" in admin.read("scores_board_change", board_pk("b"))
    form = as_shown(admin, "scores_board_change", board_pk("b"))
    assert "Saved" in admin.send("scores_board_change", board_pk("b"), **form | {"retention_days": "90"})

    held = json.loads(b"".join(player_export.as_json(Player.objects.get(user_id="kai"))))
    assert [event["points"] for event in held["events"]] == [4]
    ((total),) = held["pruned_events"]
    assert (total["window"], total["events"], total["score"], total["metadata"]) == (
        "all",
        2,
        3,
        {"car": "red"},
    )


@pytest.mark.only_on("sqlite")
def test_a_pattern_that_matches_no_board_is_remarked_on(api, admin):
    form, remark = {"name": "game", "scope": "read", "boards": "ma*, trak-*"}, "No board matches trak-* yet"
    assert remark in admin.send("scores_apikey_add", **form)
    assert not ApiKey.objects.filter(name="game").exists()
    page = admin.send("scores_apikey_add", **form, unmatched="trak-*")
    assert (remark in page, "Copy this key" in page) == (True, True)
    assert "no board matches trak-* yet" in admin.read("scores_apikey_changelist")
    api.create_board("trak-1")
    assert "no board matches" not in admin.read("scores_apikey_changelist")


def test_a_new_season_that_has_not_begun_is_not_called_ready(admin):
    season = {"slug": "cup", "starts_at": "2090-01-01T09:00"}
    page = admin.send("scores_board_add", **as_shown(admin, "scores_board_add") | season)
    assert ("Created the board" in page, "refused until then" in page, "ready" in page) == (True, True, False)
