import re

from scores.admin.shared.base import url
from scores.models import Board, Correction, Event, Job
from tests.support.history import correct


def test_staff_preview_a_correction_confirm_it_and_undo_it(api, work, staff, published):
    moderator, board = staff("Moderators"), Board.objects.get(slug="main")
    listed = moderator.get("/admin/scores/event/", {"board": board.pk, "q": "ann"}).text
    address = re.search(r'href="([^"]+)">Correct all that match', listed)[1]
    assert 'value="ann"' in moderator.get(address).text
    assert "Give at least one condition" in moderator.post(address, {"action": "revoke"}).text
    assert "This is not JSON" in moderator.post(address, {"action": "revoke", "metadata": "{"}).text

    preview = moderator.post(
        address, {"action": "revoke", "points_above": "15", "from": "2020-01-01T00:00"}
    ).url
    work()
    page = moderator.get(preview).text
    assert "Revoke 2 events" in page
    assert re.search(r'"Now">30</td>\s*<td[^>]*>None<', page)
    assert not Event.objects.exclude(state=Event.State.COUNTED).exists()

    confirm = preview.replace("/change/", "/correct/")
    assert "required" in moderator.post(confirm, {"reason": ""}).text
    started = {moderator.post(confirm, {"reason": "A broken build"}).url for _ in range(2)}
    work()
    (correction,) = Correction.objects.all()
    assert f"This is correction {correction.pk}" in moderator.get(*started).text
    sentence = "Revoked the events from 2020-01-01 00:00:00 UTC"
    event = Event.objects.get(event_id="ann-1")
    for path in ("event/corrections/", "auditentry/", f"event/{event.pk}/change/"):
        page = moderator.get(f"/admin/scores/{path}").text
        assert (sentence in page, "with points above 15." in page, "A broken build" in page) == (True,) * 3, (
            path
        )
    moderator.send("scores_window_preview", published.pk)
    work()
    assert "A broken build" in moderator.get(f"/admin/scores/window/{published.pk}/change/").text

    preview = moderator.post(f"/admin/scores/event/corrections/{correction.pk}/undo/").url
    work()
    assert "Put back 2 events" in moderator.get(preview).text
    moderator.post(preview.replace("/change/", "/correct/"), {"reason": "It was sound"})
    work()
    assert not Event.objects.exclude(state=Event.State.COUNTED).exists()
    assert not api.get(f"/v1/windows/{published.key}").expect(200)["has_changes"]
    assert "Undone by" in moderator.get("/admin/scores/event/corrections/").text


def test_a_viewer_sees_corrections_and_can_make_none(api, staff):
    api.submit("ann", 1).expect(201)
    correction = api.post("/v1/corrections", {"action": "revoke", "user_id": "ann"}).expect(200)["correction"]
    viewer = staff("Viewers")

    page = viewer.get("/admin/scores/event/corrections/").text

    assert ("<bdi>Revoke<" in page, "Undo…" in page) == (True, False)
    assert viewer.post(f"/admin/scores/event/corrections/{correction}/undo/").status_code == 403
    assert not Job.objects.exists()


def test_a_preview_is_made_again_if_one_of_its_events_was_corrected_since(api, work, admin, published):
    correct(api, "revoke", "ann-1").expect(200)
    form = {"action": "restore", "points_above": "25"}
    preview = admin.post(url("scores_board_correct", published.board_id), form).url
    work()
    for action in ("restore", "revoke"):
        correct(api, action, "ann-1").expect(200)
    again = admin.post(preview.replace("/change/", "/correct/"), {"reason": "Mine"}).url
    work()
    assert ("Nothing was done" in admin.get(again).text, Event.objects.get(event_id="ann-1").state) == (
        True,
        Event.State.REVOKED,
    )
    correct(api, "revoke", "bob-1").expect(200)  # which is none of them
    admin.post(again.replace("/change/", "/correct/"), {"reason": "Mine"})
    work()
    assert Event.objects.get(event_id="ann-1").state == Event.State.COUNTED
