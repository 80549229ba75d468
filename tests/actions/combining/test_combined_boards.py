import pytest
from django.core.management import CommandError
from django.db.models import F

from scores.actions.combining import combine
from scores.actions.finish_restore import finish_restore
from scores.actions.publishing import schedule
from scores.actions.setup import boards
from scores.actions.sync import recover, sweep
from scores.actions.sync.persist import persist
from scores.ledger import folding, totals
from scores.ledger.amend import amend
from scores.ledger.combining import pending, results, step
from scores.models import Board, DamagedBoard, Placing, Standing, Total
from scores.rules.progress import no_progress
from scores.rules.windows.times import DAY, to_text
from stores import clock
from tests.support.faults import assert_unavailable, back_up_sql, main_partition
from tests.support.history import IN_MAY, MAY, ban, column, correct, manage, publish, score, window

TIMES = {"operator": "best", "order": "asc", "periods": ["all_time"]}
CAMPAIGN = TIMES | {"operator": "sum", "sources": {"boards": ["track-*"]}}


def backlog(api, board):
    return api.get(f"/v1/boards/{board}").expect(200)["backlog"]


def job_of(api, work, board, **body):
    job = api.post(f"/v1/boards/{board}/replay", body).expect(202)["job"]
    work()
    return api.get(f"/v1/jobs/{job}").expect(200)


def test_the_best_three_of_five_rounds(api, work):
    api.create_board("cup", segments=["round:*"])
    api.create_board("title", sources={"boards": ["cup"], "family": "round", "best": 3})
    for number, points in enumerate([10, 10, 10, 0, 0], 1):
        score(api, {"a": points, "b": 8}, "cup", segment=f"round:{number}")
    assert backlog(api, "title") > 0
    work()

    assert (api.top("title"), backlog(api, "title")) == ([(1, "a", 30), (2, "b", 24)], 0)
    mine = api.standing("a", "title", results="true")
    assert column(mine["results"], "counts") == [True, True, True, False, False]
    place = {"board": "cup", "window": mine["window"], "segment": "round:5"}
    assert mine["results"][-1] == place | {"rank": 2, "score": 0, "result": 0, "counts": False}
    assert column(api.get("/v1/ranks/a").expect(200)["items"], "board") == ["cup", "title"]
    assert "takes no events" in api.submit("a", 1, "title").expect(400)["detail"]
    event = {"user_id": "a", "points": 1, "board": "title"}
    assert "takes no events" in api.post("/v1/boards/title/events", {"events": [event]}).expect(400)["detail"]
    assert api.post("/v1/events", {"events": [event, event | {"board": "main"}]}).expect(200)["rejected"] == 1
    api.get("/v1/boards/cup/scores/a", results="true").expect(400)

    trial = job_of(api, work, "title", settings={"sources": {"boards": ["cup"]}}, dry_run=True)["result"]
    assert (column(trial["before"], "score"), column(trial["after"], "score")) == ([30, 24], [40, 30])


def test_a_total_time_needs_every_track(api, work, monkeypatch):
    monkeypatch.setattr(results, "FEW_WINDOWS", 2)
    api.create_board("campaign", **CAMPAIGN)
    for number, times in enumerate([{"a": 60, "b": 50}, {"a": 60, "b": 50}, {"a": 60}, {}]):
        api.create_board(f"track-{number}", **TIMES)
        for user_id, seconds in times.items():
            api.submit(user_id, seconds, f"track-{number}").expect(201)
    work()
    assert api.top("campaign") == [(1, "a", 180)]
    missing = api.get("/v1/boards/campaign/scores/b").expect(404)
    assert (missing["code"], missing["events"]) == ("not_ranked", 2)

    api.delete("/v1/boards/track-2", confirm="track-2").expect(204)
    work()
    assert api.top("campaign") == [(1, "b", 100), (2, "a", 120)]
    api.delete("/v1/boards/campaign", confirm="campaign").expect(204)
    score(api, {"a": 1}, "track-1")
    work()
    assert (Placing.objects.count(), pending.boards_with_work()) == (0, set())


def test_a_new_board_is_not_read_before_it_is_whole(api, work, monkeypatch):
    score(api, {f"p{number}": number for number in range(6)})
    work()
    api.create_board("small", sources={"boards": ["main"]})
    assert (api.top("small"), backlog(api, "small")) == (api.top(), 0)

    for name, value in {"STEP_PLAYERS": 2, "FEWEST_PER_LIST": 2, "STEP_SECONDS": 0}.items():
        monkeypatch.setattr(step, name, value)
    monkeypatch.setattr(boards, "FILLING_SECONDS", 0)
    api.create_board("large", sources={"boards": ["main"]})
    sweep.sweep(1)
    assert_unavailable(api.get("/v1/boards/large/scores"))
    amend(lambda amendment: amendment.combine(Board.objects.get(slug="large").rules), "service")
    assert 0 < Total.objects.filter(board__slug="large").count() < 6
    assert_unavailable(api.get("/v1/boards/large/scores/p5"))
    recover.recover(Board.objects.get(slug="large").rules.all_partitions())
    assert (api.top("large"), backlog(api, "large")) == (api.top(), 0)

    api.create_board("empty", sources={"boards": ["none-*"]})
    combine.combine_due_boards()
    assert backlog(api, "empty") > 0  # since it cannot be read yet
    work()
    assert (api.top("empty"), backlog(api, "empty")) == ([], 0)


def test_a_later_merge_leaves_the_results_of_a_version_alone(api, work):
    api.create_board("race", **TIMES | {"periods": ["monthly"]}, segments=["race:*"])
    sources = {"boards": ["race"], "family": "race", "best": 2}
    api.create_board("series", operator="sum", order="asc", sources=sources)
    places = [{"a": 3, "b": 4}, {"a": 3, "c": 4}, {"guest": 1, "old": 2}]
    for number, each in enumerate(places):
        score(api, each, "race", segment=f"race:{number}", occurred_at=IN_MAY)
    work()
    work()
    for user_id, into in (("guest", "a"), ("c", "b"), ("old", "new")):
        api.post(f"/v1/players/{user_id}/merge", {"into": into}).expect(200)

    mine = api.standing("a", "series", window=MAY, results="true")
    assert (mine["version"], mine["score"], column(mine["results"], "result")) == (1, 6, [3, 3])
    for user_id in ("b", "new"):
        assert api.get(f"/v1/boards/series/scores/{user_id}", window=MAY).expect(404)["events"] == 1


def test_a_champion_who_has_left_is_gone_until_their_next_match(api, work, monkeypatch):
    api.create_board("rating", operator="latest", periods=["all_time", "daily"])
    api.create_board(
        "active", operator="latest", periods=["all_time"], sources={"boards": ["rating"], "days": 30}
    )
    for user_id, rating, days_ago in [("champion", 2800, 365), ("kai", 1500, 29), ("mary", 1400, 0)]:
        score(api, {user_id: rating}, "rating", occurred_at=to_text(clock.now() - days_ago * DAY))
    work()
    assert api.top("active") == [(1, "kai", 1500), (2, "mary", 1400)]
    score(api, {"champion": 2790}, "rating")
    work()
    assert api.top("active")[0] == (1, "champion", 2790)

    tomorrow = clock.now() + DAY
    monkeypatch.setattr(clock, "now", lambda: tomorrow)
    assert backlog(api, "active") > 0
    assert pending.waiting_since() == tomorrow // DAY * DAY
    work()
    assert api.top("active") == [(1, "champion", 2790), (2, "mary", 1400)]


def test_what_cannot_be_combined_is_refused_by_name(api, make_key):
    def refusal(slug, **settings):
        return api.post("/v1/boards", {"slug": slug, **settings}).expect(400)["detail"]

    api.create_board("track-1", **TIMES, decimals=1)
    assert "track-1 cannot be a source of campaign, since it has more" in refusal("campaign", **CAMPAIGN)
    api.create_board("campaign", **CAMPAIGN, decimals=1)
    assert "track-2" in refusal("track-2")
    assert "timezone" in refusal("track-2", **TIMES, timezone="Asia/Tokyo")
    assert "has sources of its own" in refusal("track-all", **CAMPAIGN, decimals=1)
    assert "campaign" in refusal("nested", **TIMES, decimals=1, sources={"boards": ["campaign"]})
    assert "no board mian" in refusal("typo", sources={"boards": ["mian"]})
    assert "daily" in refusal("rolling", periods=["all_time"], sources={"boards": ["main"], "days": 7})
    assert "all_time" in refusal("rolling", sources={"boards": ["main"], "days": 7})
    assert "round:*" in refusal("cup", sources={"boards": ["main"], "family": "round"})
    assert "sources.points" in refusal("cup", sources={"boards": ["main"], "points": [1.5]})
    assert "teams" in refusal("cup", teams=True, sources={"boards": ["main"]})
    assert "campaign" in api.patch("/v1/boards/track-1", {"decimals": 2}).expect(400)["detail"]
    assert "/replay" in api.patch("/v1/boards/campaign", {"ties": "first"}).expect(400)["detail"]
    api.post("/v1/boards/track-1/replay", {"settings": {"periods": ["daily"]}}).expect(400)
    api.post("/v1/boards/main/replay", {"settings": {"sources": {"boards": ["x-*"]}}}).expect(400)

    limited = api.with_key(make_key("admin", ["my-*"]))
    for named in (["main"], ["m*"]):
        limited.post("/v1/boards", {"slug": "my-sum", "sources": {"boards": named}}).expect(403)
    limited.create_board("my-sum", sources={"boards": ["my-part-*"]})
    limited.post("/v1/boards/my-sum/replay", {"settings": {"sources": {"boards": ["main"]}}}).expect(403)


def test_versions_are_made_of_the_sources_versions(api, work):
    api.create_board("cup", publishing="review")
    api.create_board("title", ties="first", sources={"boards": ["main", "cup"], "points": [10, 6]})
    score(api, {"kai": 5, "mary": 3}, occurred_at=IN_MAY)
    score(api, {"mary": 5, "kai": 3}, "cup", occurred_at="2024-05-02T00:00:00Z")
    api.submit("kai", 1, "cup", occurred_at="2024-05-20T00:00:00Z").expect(201)
    work()
    work()
    path = f"/v1/boards/title/windows/{MAY}"
    assert (window(api)["version"], window(api, board="title")["version"]) == (1, 0)
    assert not schedule.to_look_at().exists()  # so that waiting costs nothing
    assert "board cup" in api.post(f"{path}/publish", {}).expect(409)["detail"]

    api.submit("noor", 9, occurred_at=IN_MAY, event_id="late").expect(201)
    work()
    assert api.top("title", window=MAY) == [(1, "kai", 12), (2, "mary", 10), (3, "noor", 10)]
    Standing.objects.update(reached=None)  # as an earlier release left them
    publish(api, work, board="cup")
    work()
    first = [(1, "mary", 16), (2, "kai", 16)]
    assert (api.top("title", window=MAY), window(api, board="title")["has_changes"]) == (first, False)

    ban(api, "mary")
    work()
    assert not window(api, board="title")["has_changes"]
    publish(api, work)
    assert window(api, board="title")["has_changes"]
    preview = api.get(f"{path}/preview").expect(200)
    api.post(f"{path}/publish", {"digest": preview["digest"]}).expect(202)
    work()
    assert api.top("title", window=MAY) == [(1, "kai", 12), (2, "mary", 10), (3, "noor", 10)]
    for version, ranks in ((1, [2, 1]), (2, [2, 2])):
        listed = api.standing("kai", "title", window=MAY, version=version, results="true")["results"]
        assert column(listed, "rank") == ranks

    changed = {"sources": {"boards": ["main"], "points": [3, 2]}, "corrections": "automatic"}
    assert job_of(api, work, "title", settings=changed)["status"] == "done"
    correct(api, "revoke", "late").expect(200)
    work()
    assert (window(api, board="title")["version"], window(api, board="title")["has_changes"]) == (2, True)
    listed = api.standing("kai", "title", window=MAY, results="true")["results"]
    assert column(listed, "result") == [6, 6]


def test_an_erased_player_leaves_no_id_on_it(api, work):
    api.create_board("title", partitions=4, sources={"boards": ["main"], "points": [10, 6]})
    score(api, {"guest": 5, "kai": 3, "mary": 4})
    work()
    api.post("/v1/players/guest/merge", {"into": "kai"}).expect(200)
    api.delete("/v1/players/kai").expect(204)
    assert {"guest", "kai"}.isdisjoint(user_id for _, user_id, _ in api.top("title"))
    work()
    assert [(user_id[:7], points) for _, user_id, points in api.top("title")] == [
        ("erased-", 10),
        ("mary", 6),
    ]
    assert "equal the ledger" in manage("verify_board", "title")


def test_verify_finds_a_wrong_total_and_a_recount_mends_it(api, work):
    api.create_board("title", sources={"boards": ["main"], "points": [10, 6]})
    score(api, {"kai": 5, "mary": 3})
    work()
    Placing.objects.filter(rank=2).delete()
    Total.objects.filter(board__slug="title", score=10).update(score=F("score") + 1)
    Total.objects.filter(board__slug="title", score=6).delete()
    with pytest.raises(CommandError, match=r"found: 2\..*--recount"):
        manage("verify_board", "title")
    manage("rebuild_board", "title", "--recount")
    assert "equal the ledger" in manage("verify_board", "title")
    assert api.top("title") == [(1, "kai", 10), (2, "mary", 6)]


def test_it_waits_for_a_damaged_source_and_stops_no_other_board(api, work, tmp_path):
    api.create_board("cup")
    for slug in ("main", "cup"):
        api.create_board(f"of-{slug}", sources={"boards": [slug]})
        score(api, {"kai": 5}, slug)
    main = Board.objects.get(slug="main")
    DamagedBoard.objects.create(board=main, cause="Edited.", since=1, retry_at=clock.now() + DAY)
    work()
    assert (api.top("of-main"), api.top("of-cup")) == ([], [(1, "kai", 5)])
    assert backlog(api, "of-main") > 0
    api.create_board("later", sources={"boards": ["main"]})
    assert_unavailable(api.get("/v1/boards/later/scores"))
    assert sorted(finish_restore(tmp_path / "lost.csv", no_progress).set_aside) == [
        "later",
        "main",
        "of-main",
    ]
    DamagedBoard.objects.update(retry_at=0)
    work()
    work()
    assert api.top("of-main") == api.top("later") == [(1, "kai", 5)]


def test_its_backlog_knows_of_events_that_folding_passed_by(api, work, monkeypatch):
    api.create_board("title", sources={"boards": ["main"]})
    work()
    score(api, {"kai": 5})
    persist([main_partition()])
    with monkeypatch.context() as patched:
        patched.setattr(totals, "fold", lambda *_: 1 / 0)
        folding.fold_tail()
    combine.combine_due_boards()
    assert (api.top("title"), backlog(api, "title")) == ([], 1)
    work()
    work()
    assert (api.top("title"), backlog(api, "title")) == ([(1, "kai", 5)], 0)


def test_a_source_with_damaged_settings_holds_up_no_other_version(api, work):
    api.create_board("cup")
    api.create_board("title", publishing="review", sources={"boards": ["cup"]})
    score(api, {"kai": 5}, "cup", occurred_at=IN_MAY)
    work()
    api.post(f"/v1/boards/title/windows/{MAY}/publish", {}).expect(202)
    Board.objects.filter(slug="cup").update(settings={"operator": "average"})
    score(api, {"kai": 5}, occurred_at=IN_MAY)
    work()
    assert (window(api)["version"], window(api, board="title")["version"]) == (1, 0)


def test_a_file_may_list_it_before_its_sources(api, tmp_path):
    (file := tmp_path / "boards.yaml").write_text(
        "- {slug: a-title, decimals: 1, sources: {boards: [races], points: [2, 0.5]}}\n- slug: races"
    )
    manage("apply_boards", file)
    before = api.get("/v1/boards/a-title").expect(200)["sources"]
    file.write_text(manage("export_boards"))
    manage("apply_boards", file)
    assert (before["points"], api.get("/v1/boards/a-title").json["sources"]) == ([2, 0.5], before)


def test_a_backup_has_the_work_that_was_pending(api, work, tmp_path):
    api.create_board("title", sources={"boards": ["main"]})
    score(api, {"kai": 5})
    work()
    score(api, {"mary": 7})
    manage("verify_board", "main")
    folding.fold_tail()
    restore = back_up_sql()
    score(api, {"noor": 9})
    work()
    restore()
    assert finish_restore(tmp_path / "lost.csv", no_progress).lost_scores == {"main": 1}
    work()
    assert api.top("title") == [(1, "mary", 7), (2, "kai", 5)]
