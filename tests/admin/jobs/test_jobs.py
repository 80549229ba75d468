import re
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from scores.admin.jobs import import_forms
from scores.admin.shared.base import url
from scores.background import jobs, leases
from scores.imports import uploads
from scores.models import Checkpoint, Event, Job, UploadPiece
from scores.queries.boards import catalog
from stores import redis
from stores.errors import Unavailable
from tests.admin.support import as_shown, board_pk
from tests.imports.support import workbook

FILE = b"user_id,points,occurred_at\nann,3,03/04/2025\nbob,5,04/04/2025\n"


def page_of(admin, job):
    return admin.read("scores_job_change", job.pk)


def test_verify_finds_a_wrong_score_and_rebuild_mends_it(api, admin, work, redis_server):
    api.submit("kai", 5).expect(201)
    work()
    client = redis_server.client
    (live,) = [key for key in client.scan_iter(_type="zset") if client.zscore(key, "kai")]
    client.zincrby(live, -2, "kai")
    for _ in range(2):
        assert "Waiting" in admin.send("scores_board_verify", board_pk())
    work()
    assert "kai 7 5" in page_of(admin, Job.objects.get())
    admin.send("scores_board_rebuild", board_pk())
    work()
    assert api.top() == [(1, "kai", 5)]


def test_verify_shows_differences_in_the_format_of_the_board(api, admin, work, redis_server):
    api.create_board("laps", decimals=2, format="duration")
    api.submit("kai", "83.4", "laps").expect(201)
    work()
    client = redis_server.client
    (live,) = [key for key in client.scan_iter(_type="zset") if client.zscore(key, "kai")]
    client.zincrby(live, -2, "kai")
    admin.send("scores_board_verify", board_pk("laps"))
    work()
    assert "kai 1:23.42 1:23.40" in page_of(admin, Job.objects.get())


def test_a_file_travels_in_pieces_and_is_gone_after_its_import(api, admin, work, monkeypatch):
    monkeypatch.setattr(uploads, "PIECE_BYTES", 16)
    job = admin.upload(FILE, date_order="day-first")
    assert "Waiting" in admin.send("scores_job_import", job.pk)  # too early to count as a confirmation
    work()
    assert "Rows 2 New events 2" in page_of(admin, job)
    assert (UploadPiece.objects.count(), Event.objects.count()) == (4, 0)
    admin.send("scores_job_import", job.pk)
    work()
    assert api.top(window="2025-04") == [(1, "bob", 5), (2, "ann", 3)]
    again = admin.upload(FILE, date_order="day-first")
    work()
    assert "nothing new" in page_of(admin, again)
    assert not UploadPiece.objects.exists()


def test_cancelled_and_abandoned_files_are_deleted(admin, work):
    refused, cancelled, abandoned = (
        admin.upload(FILE),
        *(admin.upload(FILE, date_order="day-first") for _ in "12"),
    )
    work()
    assert "line 2" in page_of(admin, refused).lower()
    for job in (refused, cancelled):
        admin.send("scores_job_cancel", job.pk)
    assert "Cancelled" in admin.send("scores_job_import", cancelled.pk)
    assert [piece.job for piece in UploadPiece.objects.all()] == [abandoned]
    Job.objects.update(created_at=timezone.now() - timedelta(hours=3))
    work()
    assert (UploadPiece.objects.count(), Event.objects.count()) == (0, 0)


def test_staff_say_what_each_column_holds_without_uploading_again(api, admin, work):
    settings = {"operator": "best", "decimals": 3, "format": "duration", "timezone": "Asia/Tokyo"}
    api.create_board("laps", **settings, tiebreaks=[{"name": "fuel", "decimals": 1}])
    job = admin.upload(b"Driver,Lap,Left,When\nann,83.456,1200,1715691900\n", board="laps")
    work()
    assert "no column fuel. The headings found are 'Driver', 'Lap', 'Left', 'When'. Nothing" in page_of(
        admin, job
    )
    assert "Needs changes" in admin.send("scores_job_import", job.pk)  # nothing to confirm

    chosen = {"check_again": "", "column_0": "user_id", "column_1": "points", "column_3": "occurred_at"}
    assert "Choose the column that holds fuel" in admin.send("scores_job_import", job.pk, **chosen)
    assert "holds points already" in admin.send("scores_job_import", job.pk, **chosen, column_2="points")
    admin.send("scores_job_import", job.pk, **chosen, column_2="fuel", date_order="unix")
    work()
    assert "ann 1:23.456 1,200.0 2024-05-14 22:05:00 JST 2024-05 New" in page_of(admin, job)
    assert admin.get(url("scores_job_change", job.pk)).context["form"]["column_2"].value() == "fuel"
    admin.send("scores_job_import", job.pk)
    work()
    assert api.standing("ann", "laps", window="2024-05")["tiebreaks"] == {"fuel": 1200}
    assert (Job.objects.get().headings, UploadPiece.objects.count()) == ([], 0)


def test_what_is_stored_is_what_the_preview_showed(api, admin, work):
    api.submit("ann", 100).expect(201)
    job = admin.upload(b",Rating\nann,120\n", window="current")
    work()
    form = as_shown(admin, "scores_job_change", job.pk) | {"has_options": "1"}
    assert (form["column_0"], form["column_1"]) == ("user_id", "points")
    assert "Nothing was imported" in admin.send("scores_job_import", job.pk, **form, totals="on")
    work()
    assert api.top() == [(1, "ann", 100)]
    admin.send("scores_job_import", job.pk, **as_shown(admin, "scores_job_change", job.pk), has_options="1")
    work()
    assert api.top() == [(1, "ann", 120)]

    assert "scores.csv" in admin.read("scores_board_import", board_pk())
    admin.send("scores_board_undo_import", Job.objects.get().result["number"], reason="Wrong file")
    work()
    assert api.top() == [(1, "ann", 100)]
    assert "Restore" not in admin.read("scores_event_change", Event.objects.get(points=20).pk)
    assert "Undone" in admin.read("scores_board_import", board_pk())
    assert "Revoked the events of import" in admin.read("scores_auditentry_changelist")


def test_staff_choose_a_sheet(api, admin, work):
    content = workbook([["Player", "Score"], ["ann", 1]], [["Time", "Driver"], [2, "bob"]])
    job = admin.upload(content, "may.xlsx", window="current")
    work()
    assert "choose one with “Sheet”" in page_of(admin, job)
    for sheet, row in (("#2", "ann 1"), ("#3", "bob 2")):
        admin.send("scores_job_import", job.pk, check_again="", window="current", sheet=sheet)
        work()
        assert row in page_of(admin, job)
    api.submit("ann", 1).expect(201)
    api.delete("/v1/players/ann").expect(204)  # who is on the other sheet
    assert (Job.objects.get().sheets, UploadPiece.objects.count()) == ([], 0)


def test_the_console_has_words_for_every_option_that_the_importer_names():
    source = "".join(path.read_text() for path in Path(uploads.__file__).parent.glob("*.py"))
    flags = set(re.findall(r"--[a-z][a-z-]+", source)) - {"--column"}
    assert len(flags) > 5
    assert [flag for flag in flags if "--" in import_forms.in_console_words(flag)] == []
    assert (
        import_forms.in_console_words("Use --repeats count, --totals if so, or --column team= now")
        == "Use “Repeats: Count them”, “The rows are totals” if so, or “Leave it out” now"
    )


def test_the_console_offers_totals_and_repeats(api, admin, work):
    assert "Say which window" in admin.send(
        "scores_board_import", board_pk(), file=SimpleUploadedFile("a.csv", FILE), totals="on"
    )
    for rows, options, score in [
        (b"ann,5", {}, 5),
        (b"ann,5\nbob,1", {"repeats": "count"}, 10),
        (b"ann,7", {"totals": "on"}, 7),
    ]:
        job = admin.upload(b"user_id,points\n" + rows, window="current", **options)
        work()
        admin.send("scores_job_import", job.pk)
        work()
        assert api.standing("ann")["score"] == score


@pytest.mark.parametrize(
    "content",
    [b"Who,Laps\n77,3", b"77,Mary,Red\n", b"user_id,points\nann,x\n" + b"bob,1\n" * 2000 + b"\xff\n77,1"],
    ids=["other headings", "no header", "unreadable further down"],
)
def test_a_refused_file_is_deleted_when_a_player_in_it_is_erased(api, admin, work, content):
    api.submit("77", 1).expect(201)
    admin.upload(content, window="current")
    work()
    assert UploadPiece.objects.exists()
    api.delete("/v1/players/77").expect(204)
    assert (Job.objects.get().headings, UploadPiece.objects.count()) == ([], 0)


def test_a_file_past_the_limit_is_refused(admin, settings, monkeypatch):
    settings.LEADERBOARD_UPLOAD_BYTES = 10
    monkeypatch.setattr(import_forms, "LIMIT", 10)
    address = url("scores_board_import", board_pk())
    assert (
        "import_scores"
        in admin.post(address, {"file": SimpleUploadedFile("a.csv", FILE)}).context["form"].errors["file"][0]
    )
    assert admin.post(address, {"file": SimpleUploadedFile("a.csv", b"x" * 2_000_000)}).status_code == 400
    assert not Job.objects.exists()


def test_a_job_outlives_its_worker_and_an_outage(admin, work, redis_server):
    admin.send("scores_board_verify", board_pk())
    job = Job.objects.get()
    Job.objects.update(state="running")
    with leases.hold(f"job:{job.pk}"):
        assert jobs.due() == []
    redis_server.kill()
    with pytest.raises(Unavailable):
        jobs.run_job(*jobs.due())
    assert "try again by itself" in page_of(admin, job)
    redis_server.start()
    redis.breaker.reset()
    work()
    assert "equal the ledger" in page_of(admin, job)


def test_a_running_job_stops_when_it_is_cancelled(api, admin, work, monkeypatch):
    admin.send("scores_board_rebuild", board_pk())
    job, reached = Job.objects.get(), []

    def rebuild(board, actor, progress, recount_totals):
        jobs.cancel(job)
        progress(0.5)
        reached.append("the end")

    monkeypatch.setattr(jobs.rebuild, "rebuild", rebuild)
    work()
    assert (reached, Job.objects.get().state) == ([], "cancelled")


def test_jobs_that_cannot_run_say_why_and_let_others_pass(api, admin, work):
    for _ in range(jobs.AT_ONCE + 1):
        admin.upload(FILE, date_order="day-first")
    work()
    work()
    stuck = list(Job.objects.all())
    for job in stuck:
        admin.send("scores_job_import", job.pk)
    admin.send("scores_board_verify", board_pk())

    with leases.hold(leases.of_import(catalog.board("main"))):
        for _tick in range(2):
            for pk in jobs.due():
                with suppress(Unavailable):
                    jobs.run_job(pk)
        assert Job.objects.get(kind="verify").state == "done"
        assert "Another import or rebuild of this board must end first" in page_of(admin, stuck[0])
    work()
    work()
    assert set(Job.objects.values_list("state", flat=True)) == {"done"}


def test_no_more_jobs_start_than_there_are_threads_for(api):
    busy, *others = (Job.objects.create(kind="verify", board_id=board_pk()).pk for _ in range(6))
    Job.objects.filter(pk=busy).update(state="running", tried_at=1)
    with leases.hold(f"job:{busy}"):
        assert jobs.due() == others[: jobs.AT_ONCE - 1]


@pytest.mark.parametrize("kind", ["verify", "rebuild"])
def test_a_job_on_a_board_whose_ledger_is_behind_fails_and_says_why(api, admin, work, kind):
    api.submit("kai", 5).expect(201)
    work()
    Checkpoint.objects.update(ledger_behind=True)
    admin.send(f"scores_board_{kind}", board_pk())
    jobs.run_job(*jobs.due())
    assert jobs.due() == []
    assert "finish_restore" in Job.objects.get(state="failed").error
