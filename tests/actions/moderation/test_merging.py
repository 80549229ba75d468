import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest

from players import merges
from scores.actions.moderation import merging
from scores.ledger.amend import Amendment
from scores.live import catalog_copy
from scores.models import AuditEntry, Correction, Event
from scores.queries import merged_ids
from stores import batcher
from stores.errors import Rebuilding
from tests.support.api import in_path
from tests.support.contents import keys_holding, tables_holding
from tests.support.history import IN_MAY, MAY, ban, column, correct, manage, prune, publish, score, window
from tests.support.model import LARGEST_SCORE
from tests.support.problems import assert_problem
from tests.support.waiting import eventually

LEAGUE = {"size": 2, "tiers": ["low", "high"], "promote": 1, "relegate": 0}
partitions = pytest.mark.parametrize("partitions", [1, 4])


def merge(api, user_id="guest", into="account", **fields):
    return api.post(f"/v1/players/{in_path(user_id)}/merge", {"into": into, **fields})


def rows(api, board="main", **query):
    items = api.get(f"/v1/boards/{board}/scores", **query).expect(200)["items"]
    return [(row["user_id"], row["score"]) for row in items]


def row(api, user_id, board="main", **query):
    found = api.get(f"/v1/boards/{board}/scores/{user_id}", **query).expect(200)
    return found["user_id"], found["score"]


def feed(api):
    return [(each["type"], each["data"]) for each in api.get("/v1/changes").expect(200)["items"]]


def test_linking_a_guest_to_an_account_leaves_one_row_with_the_better_score(api):
    api.create_board("b", operator="best")
    score(api, {"guest": 90, "account": 70}, "b")

    dry_run = merge(api, dry_run=True).expect(200)["boards"]
    assert [(each["board"], each["score"], each["into_score"], each["merged_score"]) for each in dry_run] == [
        ("b", 90, 70, 90)
    ]
    assert rows(api, "b") == [("guest", 90), ("account", 70)]

    profile = {"user_id": "account", "name": None, "avatar": None, "banned": False}
    assert merge(api, reason="linked").expect(200) == merge(api).expect(200) == profile
    assert rows(api, "b") == [("account", 90)]
    assert feed(api) == [("player.merged", {"user_id": "guest", "into": "account"})]


@partitions
def test_the_old_id_is_another_name_through_a_chain_and_a_loss_of_redis(api, work, redis_server, partitions):
    api.create_board("b", partitions=partitions)
    score(api, {"guest": 1, "account": 2, "kai": 1}, "b")
    merge(api).expect(200)
    merge(api, "account", "new").expect(200)

    for total in (7, 11):
        reply = api.submit("guest", 4, "b").expect(201)
        assert (reply["score"], reply["previous_score"]) == (total, total - 4)
        assert row(api, "guest", "b") == row(api, "account", "b", exact="false") == ("new", total)
        found = api.post("/v1/boards/b/lookup", {"user_ids": ["guest", "new", "kai", "noor"]}).expect(200)
        assert (column(found["items"], "user_id"), found["missing"]) == (["new", "kai"], ["noor"])
        assert column(api.get("/v1/ranks/guest").expect(200)["items"], "score") == [total]
        assert api.get("/v1/players/guest").expect(200)["user_id"] == "new"
        work()
        redis_server.client.flushall()
        work()
    assert len(api.get("/v1/boards/b/events", user_id="guest").expect(200)["items"]) == 4
    redis_server.client.delete(catalog_copy.MERGED)
    assert row(api, "guest", "b") == ("new", 11)
    manage("verify_board", "b")


@partitions
def test_a_retry_under_either_id_is_a_duplicate(api, partitions):
    api.create_board("b", partitions=partitions)
    now = api.get("/v1/boards/b/scores").expect(200)["window_start"]
    with patch("scores.rules.limits.RECENT", 10**15):  # so that Redis alone is asked at first
        events = [
            {"user_id": each, "points": 1, "event_id": each, "occurred_at": now}
            for each in ("guest", "account")
        ]
        api.submit_batch([*events, {"user_id": "guest", "points": 1, "event_id": "undated"}], "b")
        merge(api).expect(200)

        for event in [*events, {"points": 1, "event_id": "undated"}]:
            for user_id in ("guest", "account"):
                retry = event | {"user_id": user_id}
                assert api.post("/v1/boards/b/scores", retry).expect(200)["score"] == 3
                assert column(api.submit_batch([retry], "b")["results"], "status") == ["duplicate"]
                assert_problem(api.post("/v1/boards/b/scores", retry | {"points": 2}), 409, "event_conflict")
            assert_problem(api.post("/v1/boards/b/scores", event | {"user_id": "kai"}), 409, "event_conflict")
    assert rows(api, "b") == [("account", 3)]


@partitions
def test_an_event_that_redis_took_for_the_old_id_is_moved_as_it_is_persisted(
    api, work, redis_server, partitions
):
    api.create_board("b", partitions=partitions)
    score(api, {"guest": 1}, "b")
    merge(api).expect(200)
    redis_server.client.hdel(catalog_copy.MERGED, "guest")  # as it was just before Redis heard
    api.submit("guest", 2, "b", event_id="late", name="Gus").expect(201)
    work()
    work()

    assert rows(api, "b") == [("account", 3)]
    assert api.get("/v1/boards/b/scores/account").expect(200)["name"] == "Gus"
    manage("verify_board", "b")


def test_a_merge_and_an_event_while_redis_is_down(api, redis_server, work, heal):
    score(api, {"guest": 1, "account": 2})
    work()
    redis_server.kill()
    merge(api).expect(200)
    api.submit("guest", 4).expect(202)
    redis_server.start()
    heal()
    work()

    assert rows(api) == [row(api, "guest")] == [("account", 7)]


@pytest.mark.parametrize(("operator", "merged"), [("sum", 15), ("best", 7), ("latest", 3), ("earliest", 5)])
def test_pruned_events_are_combined_by_the_operator(api, work, operator, merged):
    api.create_board("b", operator=operator, periods=["all_time"], partitions=4)
    for user_id, points, day in [("guest", 5, 1), ("account", 7, 2), ("guest", 3, 3)]:
        score(api, {user_id: points}, "b", occurred_at=f"2024-05-0{day}T00:00:00Z")
    api.submit("guest", 100, "b", event_id="kept").expect(201)
    work()
    assert prune("2024-06-01T00:00:00Z", board="b") == 3

    merge(api).expect(200)
    correct(api, "revoke", "kept", "b").expect(200)

    assert rows(api, "b") == [("account", merged)]
    manage("verify_board", "b")


def test_where_players_move_the_later_event_of_the_two_decides_the_team(api, work):
    api.create_board("b", teams=True, membership="latest")
    score(api, {"account": 1}, "b", team="red")
    score(api, {"guest": 2}, "b", team="blue")
    work()
    merge(api).expect(200)

    assert (rows(api, "b", team="red"), rows(api, "b", team="blue")) == ([], [("account", 3)])
    manage("verify_board", "b")


def test_a_replay_into_more_partitions_keeps_a_merge_and_holds_up_another(api, work):
    score(api, {"guest": 1, "account": 2, "kai": 8})
    merge(api).expect(200)
    api.post("/v1/boards/main/replay", {"settings": {"partitions": 4}}).expect(202)
    refusals, rewrite_players = [], Amendment.rewrite_players

    def meanwhile(*args):
        with (
            pytest.raises(Rebuilding) as refusal,
            args[0].merging(*(merges.find(each).pk for each in ("kai", "guest"))),
        ):
            pass
        refusals.append(refusal)
        rewrite_players(*args)

    with patch.object(Amendment, "rewrite_players", meanwhile):
        work()
    work()
    assert refusals
    assert api.get("/v1/boards/main").expect(200)["partitions"] == 4
    assert api.submit("guest", 4).expect(201)["score"] == 7
    merge(api, "kai", "guest").expect(200)
    assert rows(api) == [row(api, "kai")] == [("account", 15)]
    manage("verify_board", "main")


def test_until_an_id_is_merged_a_write_or_a_missing_row_asks_nothing_more(api, work):
    work()
    with patch.object(merged_ids, "among", side_effect=AssertionError):
        api.submit("kai", 1).expect(201)
        assert_problem(api.get("/v1/scores/noor"), 404, "not_ranked")
        assert api.post("/v1/lookup", {"user_ids": ["kai", "noor"]}).expect(200)["missing"] == ["noor"]


def test_refusals_change_nothing(api):
    score(api, {"guest": LARGEST_SCORE, "account": 1, "kai": 1})
    merge(api, "kai").expect(200)

    assert_problem(merge(api, "nobody"), 404, "player_not_found")
    for user_id, into in [("guest", "guest"), ("kai", "kai"), ("account", "kai"), ("guest", "")]:
        assert_problem(merge(api, user_id, into), 400, "invalid")
    for dry_run in (True, False):
        assert_problem(merge(api, dry_run=dry_run), 422, "score_out_of_range")
    merge(api, into="unheard-of", dry_run=True).expect(200)
    Correction.objects.create(board_id=Event.objects.first().board_id, action="revoke", after_player=0)
    assert_problem(merge(api, into="unheard-of"), 503, "unavailable")

    assert_problem(api.get("/v1/players/unheard-of"), 404, "player_not_found")
    assert rows(api) == [("guest", LARGEST_SCORE), ("account", 2)]


def test_an_id_may_end_as_the_route_does(api):
    api.put("/v1/players/a/merge", {"name": "Ann"}).expect(200)

    assert api.get("/v1/players/a/merge").expect(200)["user_id"] == "a/merge"
    assert merge(api, "a/merge").expect(200)["name"] == "Ann"


def test_merges_that_race_form_no_ring(api):
    score(api, {"a": 1, "b": 2, "c": 4})
    statuses = []
    threads = [
        threading.Thread(target=lambda pair=pair: statuses.append(merge(api, *pair).status))
        for pair in ("ab", "bc", "ca")
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()

    ((user_id, total),) = rows(api)
    assert total == 7
    assert set(statuses) <= {200, 400}
    assert merges.among("abc") == dict.fromkeys(set("abc") - {user_id}, user_id)


@pytest.mark.parametrize("banned", ["guest", "account"])
def test_a_ban_passes_to_the_result_and_either_id_lifts_it(api, banned):
    score(api, {"guest": 1, "account": 2})
    ban(api, banned)

    assert merge(api).expect(200)["banned"]
    score(api, {"guest": 4})
    assert rows(api) == []
    ban(api, "guest", False)
    assert rows(api) == [("account", 7)]


def test_the_profile_takes_only_what_it_lacks(api):
    api.put("/v1/players/guest", {"name": "Guest", "avatar": "https://cdn.example/g.png"}).expect(200)
    api.submit("account", 1, name="Ann").expect(201)

    merge(api).expect(200)
    found = api.get("/v1/scores/guest").expect(200)
    assert (found["name"], found["avatar"]) == ("Ann", "https://cdn.example/g.png")
    assert api.put("/v1/players/guest", {"name": "Anne"}).expect(200)["user_id"] == "account"
    assert api.get("/v1/scores/account").expect(200)["name"] == "Anne"


def test_a_version_keeps_its_rows_and_the_next_has_them_as_one(api, work):
    score(api, {"kai": 9, "guest": 5, "account": 3}, occurred_at=IN_MAY)
    work()
    merge(api).expect(200)
    work()

    assert not window(api)["has_changes"]
    assert rows(api, window=MAY) == [("kai", 9), ("guest", 5), ("account", 3)]
    assert row(api, "account", window=MAY) == row(api, "guest", window=MAY) == ("guest", 5)
    score(api, {"noor": 1}, occurred_at=IN_MAY)
    work()
    publish(api, work)
    assert rows(api, window=MAY) == [("kai", 9), ("account", 8), ("noor", 1)]
    assert row(api, "guest", window=MAY) == ("account", 8)
    assert row(api, "account", window=MAY, version=1) == ("guest", 5)


def test_a_seat_is_kept_or_taken_over_with_its_promotion(api, work):
    def group(user_id, **query):
        found = api.get(f"/v1/boards/cup/league/{user_id}", **query).expect(200)
        return found["tier"], column(found["items"], "user_id")

    api.create_board("cup", league=LEAGUE, grace_seconds=365 * 86400)
    past = api.get("/v1/boards/cup/scores", window="previous").expect(200)
    score(api, {"guest": 9, "kai": 5, "second": 3, "noor": 2}, "cup", occurred_at=past["window_start"])
    work()
    assert group("noor", window="previous") == ("low", ["second", "noor"])

    merge(api, "second", "kai").expect(200)
    assert group("second", window="previous") == ("low", ["guest", "kai"])
    assert group("noor", window="previous") == ("low", ["noor"])

    api.patch("/v1/boards/cup", {"grace_seconds": 0}).expect(200)
    work()
    merge(api).expect(200)
    assert group("account", window="previous") == ("low", ["guest", "kai"])
    ranks = api.get("/v1/ranks/account", window="previous").expect(200)["items"]
    assert (column(ranks, "user_id"), column(ranks, "score")) == (["guest"], [9])
    score(api, {"guest": 1}, "cup")
    assert group("guest") == ("high", ["account"])


@pytest.mark.parametrize("erased", ["qzxw_guest", "qzxw_account"])
def test_the_export_has_both_ids_and_erasing_either_leaves_no_trace(api, work, redis_server, erased):
    api.create_board("b", row_metadata=["car"], partitions=4)
    for user_id in ("qzxw_guest", "qzxw_account"):
        score(api, {user_id: 1}, "b", name=f"{user_id} name", metadata={"car": "qzxw"}, occurred_at=IN_MAY)
    score(api, {"kai": 1, "qzxw_guest": 2}, "b")
    work()
    ban(api, "qzxw_guest", reason="qzxw cheated")
    ban(api, "kai", reason="Played with qzxw_guest")
    merge(api, "qzxw_guest", "qzxw_account", reason="qzxw asked").expect(200)

    data = api.get(f"/v1/player-data/{erased}").expect(200)
    assert column([data["player"], *data["merged_ids"]], "user_id") == ["qzxw_account", "qzxw_guest"]
    assert (len(data["events"]), len(data["standings"])) == (3, 2)
    assert "qzxw cheated" in column(data["staff_actions"], "reason")

    api.delete(f"/v1/players/{erased}").expect(204)
    assert tables_holding("qzxw") + keys_holding(redis_server.client, "qzxw") == []
    assert len(rows(api, "b", window=MAY)) == 2
    score(api, {"qzxw_guest": 1, "qzxw_account": 1}, "b")
    assert rows(api, "b") == []


def test_an_import_follows_the_merge(api, work, tmp_path):
    file = tmp_path / "scores.csv"
    file.write_text("user_id,points,event_id\nguest,1,a\naccount,2,b\n")
    manage("import_scores", "main", file, "--window", "current")
    merge(api).expect(200)
    file.write_text("user_id,points,event_id\nguest,1,a\nguest,4,c\n")
    manage("import_scores", "main", file, "--window", "current")
    assert rows(api) == [("account", 7)]

    file.write_text("user_id,points\nguest,10\n")
    manage("import_scores", "main", file, "--window", "current", "--totals")
    assert rows(api) == [("account", 10)]


@pytest.mark.parametrize("also", [[], [("account", "account")]])
def test_merges_that_wait_share_an_amendment_and_each_gets_its_own_answer(api, make_key, also):
    score(api, {"first": 1, "guest": 2, "account": 4, "other": 8})
    pairs = [("first", "new"), ("guest", "account"), ("account", "other"), *also]
    callers, go_on = [api.with_key(make_key()) for _ in pairs], threading.Event()
    persist, persisted = merging._persist, []

    def slow_persist(*user_ids):
        persisted.append(threading.get_ident())
        go_on.wait(10)
        persist(*user_ids)

    def new_batch(on_loop):
        batches.append(real_batch(on_loop))
        return batches[-1]

    batches, real_batch = [], batcher._Batch
    with (
        patch.object(merging, "_persist", slow_persist),
        patch.object(batcher, "_Batch", new_batch),
        ThreadPoolExecutor(len(pairs)) as threads,
    ):
        replies = []
        for at, (caller, pair) in enumerate(zip(callers, pairs, strict=True)):
            replies.append(threads.submit(merge, caller, *pair, reason=f"reason {at}"))
            eventually(
                lambda at=at: persisted and any(len(each.items) == at for each in batches[1:]) == bool(at)
            )
        go_on.set()

    assert [each.result().status for each in replies] == [200, 200, 200, *[400] * len(also)]
    assert len(persisted) == (5 if also else 2)
    assert len(set(persisted[1:])) == 1  # side by side, they would use up the connections
    assert rows(api) == [("other", 14), ("new", 1)]
    audited = AuditEntry.objects.filter(action=AuditEntry.Action.MERGE)
    assert sorted(each.reason for each in audited) == ["reason 0", "reason 1", "reason 2"]
    assert len({each.actor for each in audited}) == 3
    manage("verify_board", "main")


def test_a_read_follows_an_id_whose_player_is_merged_again_meanwhile(api, monkeypatch):
    score(api, {"guest": 1, "account": 2, "other": 4})
    merge(api).expect(200)
    among = merged_ids.among

    def outdated_at_once(user_ids):
        monkeypatch.setattr(merged_ids, "among", among)
        found = among(user_ids)
        merge(api, "account", "other").expect(200)
        return found

    monkeypatch.setattr(merged_ids, "among", outdated_at_once)
    assert row(api, "guest") == ("other", 7)
