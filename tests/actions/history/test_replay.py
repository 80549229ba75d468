import random
import threading
from collections import Counter
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest
from django.core.management import CommandError
from django.db import connection

from scores.actions.finish_restore import finish_restore
from scores.actions.history import replay as replay_action
from scores.actions.submit.submit import submit
from scores.background import jobs
from scores.ledger import folding
from scores.ledger.replay import rewrite
from scores.models import AuditEntry, Job, Lease, Replay, Standing, Total
from scores.queries.boards import catalog
from scores.rules.api.refusals import BoardReplaced
from scores.rules.progress import no_progress
from scores.rules.scoring.events import Submission
from stores import redis
from stores.errors import MustWait, Outage
from tests.support.api import eventually
from tests.support.faults import back_up_sql, before_next
from tests.support.history import (
    IN_MAY,
    MAY,
    ban,
    column,
    correct,
    manage,
    prune,
    publish,
    score,
    walk,
    window,
)

A_YEAR = 365 * 24 * 3600


def start(api, board="main", *, dry_run=None, **settings):
    body = {"settings": settings, "dry_run": dry_run, "reason": "The rules were wrong."}
    return api.post(f"/v1/boards/{board}/replay", body).expect(202)["job"]


def outcome(api, job):
    return api.get(f"/v1/jobs/{job}").expect(200)


def replay(api, work, board="main", **settings):
    job = start(api, board, **settings)
    work()
    return outcome(api, job)


def rows(api, board="main", **query):
    items = api.with_decimals().get(f"/v1/boards/{board}/scores", **query).expect(200)["items"]
    return [(row["rank"], row["user_id"], str(row["score"])) for row in items]


def everything(api, board):
    """All that a caller can read of a board, without what names it or depends on the time of arrival."""
    path, api = f"/v1/boards/{board}", api.with_decimals()
    windows = [each for page in walk(api, f"{path}/windows") for each in page]
    rankings = {
        (each["window"], segment): api.get(
            f"{path}/scores", window=each["window"], segment=segment, limit=100
        ).expect(200)["items"]
        for each in windows
        for segment in (None, "eu")
    }
    events = {
        event["event_id"]: [
            event.get(name) for name in ("user_id", "points", "tiebreaks", "state", "windows")
        ]
        for page in walk(api, f"{path}/events", limit=1000)
        for event in page
    }
    return windows, rankings, events


def test_a_lap_board_made_with_the_wrong_order_is_put_right(api, work):
    api.create_board("laps", operator="best", decimals=3, periods=["weekly"])
    laps = [("mary", "83.456"), ("mary", "91.000"), ("kai", "85.100"), ("kai", "85.250"), ("zoe", "99.999")]
    for number, (user_id, time) in enumerate(laps):
        api.submit(user_id, time, "laps", event_id=f"lap-{number}").expect(201)
    before, after = rows(api, "laps"), [(1, "mary", "83.456"), (2, "kai", "85.100"), (3, "zoe", "99.999")]
    refused = api.patch("/v1/boards/laps", {"order": "asc"}).expect(400)
    assert "POST /v1/boards/laps/replay" in refused["detail"]

    trial = replay(api, work, "laps", order="asc", dry_run=True)["result"]
    assert [column(trial[side], "user_id") for side in trial] == [
        ["zoe", "mary", "kai"],
        ["mary", "kai", "zoe"],
    ]
    assert rows(api, "laps") == before

    assert replay(api, work, "laps", order="asc")["status"] == "done"
    assert rows(api, "laps") == after
    assert api.submit("mary", "83.456", "laps", event_id="lap-0").expect(200)["status"] == "duplicate"
    assert api.submit("zoe", "80.000", "laps").expect(201)["rank"] == 1
    (change,) = api.get("/v1/changes").expect(200)["items"]
    assert (change["type"], change["board"], change["data"]) == (
        "board.replayed",
        "laps",
        {"settings": {"order": "asc"}},
    )
    assert AuditEntry.objects.get(action="request_replay").reason == "The rules were wrong."
    assert not redis.client().keys(f"lb:{{{catalog.board('laps').uid}.0}}:*")


def draw_rules(dice):
    order = dice.choice(["asc", "desc"])
    ties = dice.choice(["shared", "dense", "first"])
    return {
        "operator": dice.choice(["sum", "best", "latest", "earliest"]),
        "order": order,
        "ties": ties,
        "decimals": dice.choice([1, 2, 6]),
        "tiebreaks": [
            {"name": name, "order": dice.choice(["asc", "desc"]), "decimals": dice.choice([0, 2])}
            for name in dice.sample(["goals", "time"], 2)
        ],
        "min_events": dice.choice([1, 2]),
        "row_metadata": dice.choice([None, [], ["car"]]),
        "periods": dice.sample(["daily", "weekly", "monthly", "all_time"], 2),
        "timezone": dice.choice(["UTC", "Asia/Kathmandu"]),
        "day_starts": dice.choice(["00:00", "09:07"]),
        "partitions": 1 if ties == "dense" else dice.choice([1, 3]),
    }


@pytest.mark.only_on("mariadb")
@pytest.mark.parametrize("names", ["cab", "bc", "xabc", "ac"])
def test_tiebreaks_keep_their_values_in_other_columns(api, work, names):
    sent = {"a": 1, "b": 2, "c": 3}
    api.create_board("cup", tiebreaks=[{"name": name} for name in sent])
    api.submit("kai", 5, "cup", event_id="e", tiebreaks=sent).expect(201)

    replay(api, work, "cup", tiebreaks=[{"name": name, "decimals": 1} for name in names])

    stored = api.get("/v1/boards/cup/events/e").expect(200)["tiebreaks"]
    assert stored == {name: sent.get(name, 0) for name in names}


@pytest.mark.parametrize("seed", range(6))
def test_a_replayed_board_answers_as_a_new_one_sent_the_same_history(api, work, monkeypatch, seed):
    monkeypatch.setattr(rewrite, "STEP_ROWS", 12)
    dice, shared = random.Random(seed), {"segments": ["eu"], "grace_seconds": A_YEAR}
    old, new = draw_rules(dice), draw_rules(dice)
    api.create_board("old", **old, **shared)
    api.create_board("new", **new, **shared)
    now = datetime.now(UTC)
    events = [
        {
            "event_id": f"e{number}",
            "user_id": f"p{dice.randrange(12)}",
            "points": dice.choice(["-1.5", "0", "2", "2", "7.1"]),
            "tiebreaks": {"goals": dice.randrange(3), "time": dice.randrange(10, 12)},
            "occurred_at": (
                now - timedelta(hours=dice.choice([0, 0, 5, 30, 200]), seconds=number)
            ).isoformat(),
            "segment": dice.choice([None, "eu"]),
            "metadata": {"car": number},
            "verified": dice.random() > 0.1,
        }
        for number in range(50)
    ]
    corrections = [
        (dice.choice(["revoke", "revoke", "confirm"]), f"e{at}") for at in dice.sample(range(40), 5)
    ]
    for board in ("old", "new"):
        assert api.submit_batch(events[:40], board)["rejected"] == 0
        for action, event_id in corrections:
            correct(api, action, event_id, board).expect(200)
        assert api.submit_batch(events[40:], board)["rejected"] == 0
    ban(api, events[0]["user_id"])

    trial = replay(api, work, "old", **new, dry_run=True)["result"]
    assert trial == {
        side: api.get(f"/v1/boards/{board}/scores").json["items"]
        for side, board in (("before", "old"), ("after", "new"))
    }
    assert replay(api, work, "old", **new)["status"] == "done"
    assert everything(api, "old") == everything(api, "new")
    assert set(column(api.submit_batch(events, "old")["results"], "status")) == {"duplicate"}
    manage("verify_board", "old")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"decimals": 0}, "too many decimal places"),
        ({"decimals": 6}, "out of range"),
        ({"operator": "best", "tiebreaks": [{"name": "goals"}]}, "has no tiebreaks.goals"),
        ({"starts_at": "2025-01-01T00:00:00Z"}, "before starts_at"),
        ({"ends_at": "2024-01-01T00:00:00Z"}, "ends_at"),
        ({"max_points": 100}, "beyond max_points"),
        ({"segments": []}, "segment eu"),
        ({"teams": False}, "names a team"),
    ],
)
def test_an_event_that_the_new_rules_cannot_express_stops_it(api, work, settings, cause):
    api.create_board("cup", decimals=1, periods=["all_time"], segments=["eu"], teams=True)
    api.submit(
        "kai", "90000000000.5", "cup", event_id="odd", occurred_at=IN_MAY, segment="eu", team="red"
    ).expect(201)
    work()
    before = everything(api, "cup"), api.get("/v1/boards/cup").json
    error = replay(api, work, "cup", **settings)["error"]
    assert error["code"] == "replay_impossible"
    assert "Event odd" in error["detail"]
    assert cause in error["detail"]
    assert (everything(api, "cup"), api.get("/v1/boards/cup").json) == before


@pytest.mark.parametrize(
    "settings", [{}, {"slug": "other"}, {"order": "up"}, {"oder": "asc"}, {"order": "asc"}]
)
def test_wrong_settings_are_refused_at_once(api, settings):
    api.post("/v1/boards/main/replay", {"settings": settings}).expect(400)
    assert not Job.objects.exists()


def test_an_event_that_arrives_after_the_check_is_checked_too(api, work, monkeypatch):
    api.create_board("cup", decimals=1)
    api.submit("kai", 2, "cup").expect(201)

    def check_then_submit(change, check=replay_action._check):
        checked = check(change)
        api.submit("mary", "0.5", "cup", event_id="half").expect(201)
        return checked

    monkeypatch.setattr(replay_action, "_check", check_then_submit)
    assert "Event half" in replay(api, work, "cup", decimals=0)["error"]["detail"]
    work()
    assert rows(api, "cup") == [(1, "kai", "2.0"), (2, "mary", "0.5")]


def test_a_pruned_board_changes_what_its_totals_can_answer(api, work):
    api.create_board("cup", periods=["all_time"], operator="best")
    score(api, {"kai": 5, "mary": 7, "zoe": 9}, "cup", occurred_at=IN_MAY)
    score(api, {"kai": 6, "mary": 1}, "cup")
    assert prune("2024-06-01", board="cup") == 3
    for settings in ({"order": "asc"}, {"operator": "sum"}, {"periods": ["all_time", "daily"]}):
        assert replay(api, work, "cup", **settings)["error"]["code"] == "replay_impossible"

    settings = {"partitions": 4, "min_events": 2, "decimals": 2}
    trial = replay(api, work, "cup", **settings, dry_run=True)["result"]
    assert [column(trial[side], "score") for side in trial] == [[9, 7, 6], [7, 6]]
    assert replay(api, work, "cup", **settings)["status"] == "done"
    assert rows(api, "cup") == [(1, "mary", "7.00"), (2, "kai", "6.00")]
    assert api.submit("zoe", 1, "cup").expect(201)["score"] == 9
    manage("verify_board", "cup")


def test_versions_stay_as_they_were_and_altered_windows_wait_for_review(api, work):
    api.create_board("cup", corrections="automatic", tiebreaks=[{"name": "goals"}])
    score(api, {"kai": 5, "mary": 7}, "cup", occurred_at=IN_MAY, tiebreaks={"goals": 3})
    work()
    first = api.get("/v1/boards/cup/scores", window=MAY).expect(200)
    exported, cursor = (
        manage("export_standings", "cup", MAY),
        api.get("/v1/boards/cup/scores", window=MAY, limit=1).json["next_cursor"],
    )
    assert first["version"] == 1
    assert "periods" in replay(api, work, "cup", periods=["yearly"])["error"]["detail"]

    replay(api, work, "cup", decimals=2, partitions=2)
    assert not window(api, MAY, "cup")["has_changes"]
    replay(api, work, "cup", order="asc", operator="sum", tiebreaks=[], periods=["monthly", "yearly"])
    work()
    assert [window(api, each, "cup")["version"] for each in (MAY, "2024")] == [1, 0]
    assert window(api, MAY, "cup")["has_changes"]
    waiting = [
        each["data"]["window"]
        for each in api.get("/v1/changes").json["items"]
        if each["type"] == "window.needs_review"
    ]
    assert sorted(waiting) == ["2024", MAY]

    publish(api, work, MAY, "cup")
    assert rows(api, "cup", window=MAY) == [(1, "kai", "5.00"), (2, "mary", "7.00")]
    assert api.get("/v1/boards/cup/scores", window=MAY, version=1).json == first
    assert (
        api.get("/v1/boards/cup/scores", cursor=cursor, version=1).expect(200)["items"] == first["items"][1:]
    )
    assert manage("export_standings", "cup", MAY, "--version", "1") == exported
    moved = api.get(f"/v1/boards/cup/windows/{MAY}/diff", to=2, **{"from": 1}).expect(200)["items"][0]
    assert (moved["from"], moved["to"]) == ({"rank": 1, "score": 7}, {"rank": 2, "score": 7})
    score(api, {"zoe": 1}, "cup", occurred_at=IN_MAY)
    work()
    assert window(api, MAY, "cup")["version"] == 3


@pytest.mark.parametrize(
    ("settings", "is_altered"),
    [({"ties": "dense"}, False), ({"min_events": 2}, True), ({"order": "asc", "operator": "sum"}, True)],
)
def test_a_window_is_altered_if_the_same_totals_rank_in_another_way(api, work, settings, is_altered):
    score(api, {"kai": 5, "mary": 7}, occurred_at=IN_MAY)
    work()
    replay(api, work, **settings)
    assert window(api)["has_changes"] == is_altered


def test_a_late_event_that_arrives_meanwhile_holds_no_window(api, work, monkeypatch):
    api.create_board("cup", corrections="automatic")
    score(api, {"kai": 5}, "cup", occurred_at=IN_MAY)
    work()

    def arrive():
        api.submit("kai", 1, "cup", occurred_at=IN_MAY).expect(202)
        folding.fold_tail()

    before_next(monkeypatch, replay_action, "_go_on", arrive)
    replay(api, work, "cup", partitions=2)
    work()
    assert rows(api, "cup", window=MAY) == [(1, "kai", "6")]


def test_an_erasure_reaches_metadata_that_only_a_version_still_shows(api, work):
    api.create_board("cup", row_metadata=["car"])
    score(api, {"mary": 7}, "cup", occurred_at=IN_MAY, metadata={"car": "Marymobile"})
    work()
    replay(api, work, "cup", row_metadata=None)
    assert api.top("cup", window=MAY)
    api.delete("/v1/players/mary").expect(204)
    assert Standing.objects.get().metadata == "{}"


def test_an_imported_total_stays_out_of_shorter_periods(api, work, tmp_path):
    api.create_board("cup", periods=["daily", "monthly"], publishing="review")
    (file := tmp_path / "may.csv").write_text("user_id,points\nkai,40\n")
    manage("import_scores", "cup", str(file), "--window", MAY, "--totals")
    assert "no period" in replay(api, work, "cup", periods=["daily"])["error"]["detail"]
    replay(api, work, "cup", periods=["monthly", "weekly", "yearly", "daily"])
    assert sorted(column(api.get("/v1/boards/cup/windows").json["items"], "window")) == ["2024", MAY]
    manage("verify_board", "cup")


def test_a_live_cursor_does_not_outlive_the_rules(api, work):
    score(api, {"kai": 5, "mary": 7})
    cursor = api.get("/v1/scores", limit=1).json["next_cursor"]
    replay(api, work, ties="first")
    assert api.get("/v1/scores", cursor=cursor).expect(409)["code"] == "version_conflict"
    assert [column(page, "user_id") for page in walk(api, "/v1/scores", limit=1)] == [["mary"], ["kai"]]


@pytest.mark.parametrize("amendments", range(5))
def test_it_goes_on_from_wherever_it_was_stopped(api, work, monkeypatch, amendments):
    api.create_board("other")
    for user_id, points in {"a": 1, "b": 2, "c": 3, "d": 4}.items():
        api.submit(user_id, points, event_id=user_id, occurred_at=datetime.now(UTC).isoformat()).expect(201)
    left = iter(range(amendments))

    def amend_until_killed(*args, amend=replay_action.amend):
        if next(left, None) is None:
            raise Outage("Killed.")
        return amend(*args)

    job = start(api, decimals=2, partitions=3, tiebreaks=[{"name": "goals"}])
    with monkeypatch.context() as patched:
        patched.setattr(rewrite, "STEP_ROWS", 2)
        patched.setattr(replay_action, "amend", amend_until_killed)
        with pytest.raises(Outage):
            jobs.run_job(job)

    assert api.get("/v1/scores").status == 503
    assert [api.submit(user_id, 10).expect(202)["status"] for user_id in "ade"] == ["queued"] * 3
    assert [api.submit(user_id, 1, event_id=user_id).status for user_id in "ad"] == [200, 409]
    assert api.submit("a", 1, "other").expect(201)["rank"] == 1
    ban(api, "b")
    folding.fold_tail()
    if amendments:
        assert Replay.objects.exists()
        assert correct(api, "revoke", "d").status == api.get("/v1/events").status == 503

    work()
    assert outcome(api, job)["status"] == "done"
    assert rows(api) == [(1, "d", "14.00"), (2, "a", "11.00"), (3, "e", "10.00"), (4, "c", "3.00")]
    assert column(api.get("/v1/changes").json["items"], "type").count("board.replayed") == 1
    manage("verify_board", "main")


def test_an_event_checked_under_the_old_rules_is_not_stored_under_the_new(api, work):
    score(api, {"kai": 5})
    outdated = catalog.board("main")
    replay(api, work, decimals=3)
    with pytest.raises(BoardReplaced):
        submit(outdated, Submission.parse({"user_id": "kai", "points": 1}))
    assert rows(api) == [(1, "kai", "5.000")]


def test_writers_and_readers_race_with_it(api, work, monkeypatch):
    monkeypatch.setattr(rewrite, "STEP_ROWS", 10)
    score(api, {f"p{number}": 1 for number in range(40)})
    done, acknowledged, faults = threading.Event(), [], []

    def play(name):
        try:
            while not done.wait(0.01):
                api.submit(name, 1, event_id=uuid4().hex).expect(201, 202)
                acknowledged.append(name)
                page = api.with_decimals().get("/v1/scores", limit=100)
                if page.expect(200, 503).get("items") is not None:
                    ones = {str(row["score"]) for row in page.json["items"] if row["user_id"].startswith("p")}
                    assert page.json["total"] > 40
                    assert ones in ({"1"}, {"1.00"})
        except BaseException as fault:
            faults.append(fault)
        finally:
            connection.close()

    writers = [threading.Thread(target=play, args=[name]) for name in ("kai", "mary")]
    for writer in writers:
        writer.start()
    try:
        eventually(lambda: len(acknowledged) > 4 or faults)
        jobs.run_job(start(api, decimals=2, partitions=4))
    finally:
        done.set()
        for writer in writers:
            writer.join()
    work()
    assert not faults
    assert {name: api.get(f"/v1/scores/{name}").json["score"] for name in set(acknowledged)} == Counter(
        acknowledged
    )
    manage("verify_board", "main")


def test_it_waits_for_a_correction_that_was_asked_for_under_the_old_rules(api, work):
    score(api, {"kai": 5, "cheat": 900})
    job = start(api, decimals=1)
    api.post("/v1/corrections", {"action": "revoke", "where": {"points_above": 100}}).expect(202)
    with pytest.raises(MustWait, match="correction"):
        jobs.run_job(job)
    work()
    work()
    assert rows(api) == [(1, "kai", "5.0")]


def test_a_worker_that_is_killed_halfway_is_followed_by_another(service):
    api = service.api
    for batch in range(12):
        api.submit_batch([{"user_id": f"p{batch}-{number}", "points": number} for number in range(1000)])
    job = start(api, order="asc", operator="sum", decimals=1)
    eventually(lambda: api.get("/v1/boards/main").json.get("decimals") == 1, timeout=60, interval=0.01)
    service.kill()
    service.start()
    api.submit("late", -1).expect(201, 202)
    eventually(lambda: outcome(api, job)["status"] == "done", timeout=90)
    assert rows(api, limit=2) == [(1, "late", "-1.0"), (2, "p0-0", "0.0")]
    assert api.get("/v1/scores").json["total"] == 12_001


def test_the_command(api, work):
    score(api, {"kai": 5, "mary": 7})
    changes = [
        "--set",
        "order=asc",
        "--set",
        "operator=best",
        "--set",
        "periods=monthly,all_time",
        "--set",
        "name=12",
    ]
    assert manage("replay_board", "main", *changes, "--dry-run").split()[-9:-3] == [
        "1",
        "kai",
        "5",
        "2",
        "mary",
        "7",
    ]
    manage("replay_board", "main", *changes, "--set", "decimals=1")
    assert rows(api, window="all") == [(1, "kai", "5.0"), (2, "mary", "7.0")]
    with pytest.raises(CommandError, match="beyond max_points"):
        manage("replay_board", "main", "--set", "max_points=6.5")


def test_a_restore_from_before_a_replay_saves_its_scores_and_it_can_be_done_again(api, work, tmp_path):
    score(api, {"kai": 5})
    work()
    restore = back_up_sql()
    replay(api, work, decimals=1)
    score(api, {"mary": "2.5"})
    work()
    restore()
    report = finish_restore(file := tmp_path / "lost.csv", no_progress)
    assert report.lost_boards == ["main (as replayed)"]
    assert "mary,2.5" in file.read_text()
    assert rows(api) == [(1, "kai", "5")]
    replay(api, work, decimals=2)
    assert rows(api) == [(1, "kai", "5.00")]


def test_a_board_that_is_deleted_halfway_leaves_nothing(api, work, monkeypatch):
    api.create_board("cup", partitions=4)
    score(api, dict.fromkeys("abcdefgh", 1), "cup")
    before_next(monkeypatch, replay_action, "_go_on", lambda: api.delete("/v1/boards/cup", confirm="cup"))
    start(api, "cup", partitions=1)
    work()
    work()
    assert not Total.objects.exists()
    assert not Replay.objects.exists()


def test_a_league_keeps_its_seats_and_seats_those_who_come_meanwhile(api, work, monkeypatch):
    api.create_board("cup", league={"size": 5, "tiers": ["only"]})
    score(api, {"kai": 5}, "cup")
    work()
    assert replay(api, work, "cup", timezone="Asia/Tokyo")["error"]["code"] == "replay_impossible"

    def come():
        api.submit("mary", 3, "cup").expect(202)
        folding.fold_tail()

    before_next(monkeypatch, replay_action, "_go_on", come)
    replay(api, work, "cup", order="asc", operator="best")
    work()
    assert column(api.get("/v1/boards/cup/league/kai").expect(200)["items"], "user_id") == ["mary", "kai"]


def test_a_file_that_was_imported_before_is_not_counted_again(api, work, tmp_path):
    api.create_board("cup", periods=["all_time"])
    (file := tmp_path / "old.csv").write_text(f"user_id,points,occurred_at\nkai,40,{IN_MAY}\n")
    manage("import_scores", "cup", str(file))
    replay(api, work, "cup", decimals=2)
    manage("import_scores", "cup", str(file))
    assert rows(api, "cup") == [(1, "kai", "40.00")]


def test_an_import_that_was_undone_does_not_stand_in_the_way(api, work, tmp_path):
    api.create_board("cup", decimals=1, periods=["all_time"], segments=["eu"])
    api.submit("kai", 2, "cup").expect(201)
    file = tmp_path / "wrong.csv"
    file.write_text(f"user_id,points,segment,occurred_at\nzoe,90000000000000.5,eu,{IN_MAY}\n")
    manage("import_scores", "cup", file)
    manage("undo_import", "cup", file)

    settings = {"decimals": 6, "segments": [], "starts_at": "2025-01-01T00:00:00Z"}
    assert replay(api, work, "cup", **settings)["status"] == "done"
    assert rows(api, "cup") == [(1, "kai", "2.000000")]
    assert column(api.get("/v1/boards/cup/events").expect(200)["items"], "state").count("revoked") == 1
    manage("verify_board", "cup")


def test_a_backup_that_was_taken_halfway_can_be_restored(api, work, monkeypatch, tmp_path):
    score(api, {"kai": 5})
    backups = []
    before_next(monkeypatch, replay_action, "_go_on", lambda: backups.append(back_up_sql()))
    job = start(api, decimals=1)
    work()
    score(api, {"mary": "2.5"})
    work()
    backups[0]()
    finish_restore(file := tmp_path / "lost.csv", no_progress)
    assert "mary,2.5" in file.read_text()
    assert rows(api) == [(1, "kai", "5.0")]
    Lease.objects.all().delete()  # as they would expire
    work()
    assert outcome(api, job)["status"] == "done"


def test_a_published_window_cannot_be_opened_again(api, work):
    api.create_board("b", periods=["all_time"], ends_at="2024-06-01T00:00:00Z")
    api.submit("ann", 1, "b", occurred_at=IN_MAY).expect(201)
    work()
    assert window(api, "all", "b")["version"] == 1
    error = replay(api, work, "b", ends_at=None)["error"]
    assert (error["code"], "would be open again" in error["detail"]) == ("replay_impossible", True)
    assert replay(api, work, "b", ends_at="2024-07-01T00:00:00Z")["status"] == "done"
