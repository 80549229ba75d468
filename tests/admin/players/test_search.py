from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection

from players.models import Player
from scores.admin.boards import board_search
from scores.admin.players import player_search, views
from scores.admin.rankings import leagues, ranking
from scores.admin.shared.base import url
from tests.admin.support import board_pk, player_pk
from tests.support.history import ban, score


def found(text):
    return [player.user_id for player in player_search.find_players(text, 10)]


def test_search_ignores_case_and_accents_in_any_script(api, admin, work, monkeypatch):
    monkeypatch.setattr(player_search, "NEWEST_PLAYERS", 0)
    for user_id, name in (("e", "Élodie"), ("d", "Old"), ("Łukasz", None), ("z", "Zoe")):
        api.submit(user_id, 1, name=name).expect(201)
    work()
    api.submit("d", 1, name="Дмитрий").expect(201)
    work()
    texts = ("élodie", "elodie", "дмитрий", "lukasz", "ZOË")
    assert [found(text) for text in texts] == [["e"], ["e"], ["d"], ["Łukasz"], ["z"]]

    api.put("/v1/players/e", {"name": "Åsa"}).expect(200)
    assert (found("elodie"), found("asa")) == ([], ["e"])
    pk = player_pk("d")
    admin.send("players_player_erase", pk, confirm="d")
    assert Player.objects.get(pk=pk).search_text is None


@pytest.mark.django_db
def test_the_upgrade_folds_old_names_and_resumes(monkeypatch):
    migration = import_module("players.migrations.0003_search_text")
    monkeypatch.setattr(migration, "STEP", 2)
    Player.objects.create(user_id="done", name="Éa")
    Player.objects.bulk_create(Player(user_id=name, name=name) for name in ("a", "b", "c", "Ö", "d"))
    with connection.schema_editor(atomic=False) as editor:
        migration.fill(apps, editor)
    assert list(Player.objects.exclude(search_text=None).order_by("pk").values_list("search_text")) == [
        ("ea",),
        ("o o",),
    ]


def test_find_hides_nobody_behind_an_id_or_behind_namesakes(api, admin, work, monkeypatch):
    monkeypatch.setattr(ranking, "CANDIDATES", 2)
    monkeypatch.setattr(leagues, "CANDIDATES", 2)
    monkeypatch.setattr(views, "PAGE_SIZE", 4)
    api.create_board("cup", league={"size": 5, "tiers": ["Tin"]})
    score(api, dict.fromkeys("abc", 1), name="Sam")
    work()
    for user_id, name in (("d", "Sam"), ("max", None), ("e", "Maxine"), ("f", "Sam")):
        api.submit(user_id, 1, "cup", name=name).expect(201)
    work()

    def listed(board, text, page=1):
        context = admin.get(url("scores_board_ranking", board_pk(board), q=text, page=page)).context
        return sorted(row.user_id for row in context["rows"]), context.get("has_more")

    assert (listed("cup", "sam"), listed("cup", "max")) == ((["d", "f"], False), (["e", "max"], False))
    assert [listed("main", "sam", page) for page in (1, 2)] == [(["a", "b"], True), (["c"], False)]
    assert admin.get(url("scores_board_league", board_pk("cup"), q="sam")).context["marked"] == "d"
    assert len(admin.get(url("players_player_changelist", q="sam", page=2)).context["players"]) == 1
    ban(api, "max")
    assert "exactly that id is not in" in admin.read("scores_board_ranking", board_pk("cup"), q="max")


def test_every_other_search_ignores_accents_too(api, admin):
    api.create_board("b", name="Coupe d'Été (Łódź), Straße, Ёлка")
    api.submit("ann", 1).expect(201)
    ban(api, "ann", reason="De\u0301ja\u0300 vu, 한국")
    admin.send("scores_apikey_add", name="Señor", scope="read")
    for text in ("ete (lodz)", "ÉTÉ", "strasse", "елка", "còupe"):
        assert [board.slug for board in board_search.matching(text)] == ["b"], text
    assert not any(board_search.matching(text) for text in ("e.e", "[", "\\", "a" * 50, "o" * 200))
    for text, sentence in (
        ("deja vu", "Banned"),
        ("한국", "Banned"),
        ("senor", "Señor"),
        ("lodz", "board b"),
    ):
        assert sentence in admin.read("scores_auditentry_changelist", q=text), text
    assert "Banned" not in admin.read("scores_auditentry_changelist", q="oe" * 25)
    assert "Señor" in admin.read("scores_apikey_changelist", q="SENOR")
