import pytest

from scores.admin.shared.base import url
from scores.models import Job
from tests.admin.support import as_shown, board_pk, player_pk
from tests.support.history import score

pytestmark = pytest.mark.only_on("sqlite")


def test_staff_make_a_combined_board_and_see_what_it_is_made_of(api, admin, work):
    api.create_board("cup-1", name="<b>Cup</b>", segments=["round:*"])
    api.create_board("cup-2", periods=["daily"])
    for number, points in enumerate([7, 9], 1):
        score(api, {"kai": points}, "cup-1", segment=f"round:{number}")
    typed = as_shown(admin, "scores_board_add", preset="best-of")
    typed |= {
        "slug": "title",
        "sources_boards": "cup-*",
        "sources_best": 1,
        "sources_points": "",
        "public": "on",
    }

    matching = admin.get(url("scores_board_source_choices"), typed).text
    assert all(text in matching for text in ("2 boards match", "It lacks the period monthly", "&lt;b&gt;Cup"))
    assert "board cup-2 cannot be a source" in admin.send("scores_board_add", **typed).lower()
    admin.send("scores_board_add", **typed | {"sources_boards": "cup-1"})
    work()

    listed = "round 1 {0} 1 7 Dropped 7 <b>Cup</b>, round 2 {0} 1 9 9".format(
        api.standing("kai", "title")["window"]
    )
    assert listed in admin.read("scores_board_ranking", board_pk("title"), player="kai")
    assert listed in admin.read("players_player_change", player_pk("kai"))
    assert "<small>Dropped</small> <s>7</s>" in api.with_key(None).get("/boards/title", player="kai").text
    assert "count for title" in admin.read("scores_board_ranking", board_pk("cup-1"))
    assert "in their next versions: title" in admin.read("scores_board_delete", board_pk("cup-1"))

    shown = as_shown(admin, "scores_board_change", board_pk("title")) | {"sources_points": ""}
    assert "Saved" in admin.send("scores_board_change", board_pk("title"), **shown | {"name": "Title"})
    shown = as_shown(admin, "scores_board_change", board_pk("title")) | {"sources_points": "2.5"}
    assert "Must be an integer" in admin.send("scores_board_change", board_pk("title"), **shown)
    admin.send("scores_board_change", board_pk("title"), **shown | {"sources_points": "10, 6"})
    work()
    assert "with 10, 6 points by rank" in admin.read("scores_job_change", Job.objects.latest("pk").pk)
