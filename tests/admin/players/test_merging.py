from players.models import Player
from scores.admin.shared.base import url
from tests.admin.support import player_pk, words
from tests.support.history import ban, score


def test_staff_preview_a_merge_confirm_it_and_find_the_old_id(admin, api, work):
    score(api, {"guest": 90, "account": 70})
    api.put("/v1/players/account", {"name": "Mary Major"}).expect(200)
    work()
    guest, query = player_pk("guest"), {"into": "account"}

    assert "Names the same player" in admin.read("players_player_merge", guest, into="guest")
    preview = admin.read("players_player_merge", guest, **query)
    assert "count for account (Mary Major)" in preview
    assert "90 70 160" in preview
    assert "not the same" in admin.send("players_player_merge", guest, query=query, reason="r", confirm="x")
    assert len(api.get("/v1/scores").expect(200)["items"]) == 2

    page = admin.send("players_player_merge", guest, query=query, reason="Linked", confirm="guest")
    assert "Merged into them: guest" in page
    assert "Merged guest into the player." in page
    assert "Id account" in words(admin.get(url("players_player_by_id", user_id="guest"), follow=True))
    assert "merged already" in admin.read("players_player_merge", guest, into="other")


def test_an_old_form_does_not_merge_what_has_changed_since(admin, api, work):
    score(api, {"guest": 90, "account": 70, "other": 50})
    work()
    guest, query = player_pk("guest"), {"into": "account"}
    changes = {
        "The merged player: was not banned , and is now banned": lambda: ban(api, "account"),
        "The last decision about either": lambda: [ban(api, "account", each) for each in (False, True)],
        "The id that stays: was account , and is now other": lambda: admin.send(
            "players_player_merge",
            player_pk("account"),
            query={"into": "other"},
            reason="r",
            confirm="account",
        ),
    }
    for told, change in changes.items():
        shown = admin.shown(url("players_player_merge", guest, **query))
        change()
        page = admin.send("players_player_merge", guest, query=query, reason="r", confirm="guest", **shown)
        assert (told in page, Player.objects.get(pk=guest).merged_into_id) == (True, None)
