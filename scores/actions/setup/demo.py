from functools import partial

from players import profiles
from scores.actions.combining.combine import combine_due_boards
from scores.actions.leagues.seating import seat_waiting_players
from scores.actions.publishing.schedule import publish_due_windows
from scores.actions.setup.boards import create_board
from scores.actions.sync.repair import repair_marked_players
from scores.background import leases
from scores.imports import unfinished
from scores.ledger import folding
from scores.ledger.amend import Amendment, amend
from scores.models import Board, Window
from scores.rules.boards import demo
from scores.rules.scoring.events import JournalEvent
from stores import bulk, clock

BATCH_SIZE = 2_000


def load_demo() -> list[str]:
    """The slugs of the boards that it made. One that exists already is left as it is."""
    taken = set(Board.objects.values_list("slug", flat=True))
    made = [_load(sample) for sample in demo.BOARDS if sample.settings["slug"] not in taken]
    for settings in demo.COMBINED_BOARDS:
        if settings["slug"] not in taken and set(made).issuperset(settings["sources"]["boards"]):
            made.append(create_board(settings, actor="demo").slug)
    combine_due_boards()
    return made


def _load(sample: demo.DemoBoard) -> str:
    board, now = create_board(sample.settings, actor="demo").rules, clock.now()
    # Each is received when it occurs, so it earns a seat in a league and shows in that minute's activity.
    entries = [
        JournalEvent.of(board, submission, submission.occurred_at or now)
        for submission in demo.submissions(sample, board.find_span("current", now).start, now)
    ]
    window_ids = {window_id for entry in entries for window_id in entry.window_ids}
    with leases.hold(leases.of_import(board)):
        # As an import, so that no worker publishes half a month.
        unfinished.begin(board, "demo", window_ids, "demo data", actor="demo")
        for batch in bulk.chunks(entries, BATCH_SIZE):
            amend(partial(Amendment.add_events, board=board, events=batch), "demo", only_adds=True)
        folding.fold_tail()
        unfinished.finish(board, "demo")
    # A league's week can be seated, and then published, only once the week before it has a version.
    for _ in range(Window.objects.filter(board=board.id).count() if board.league else 1):
        publish_due_windows(board, wait_for_quiet=False)
        seat_waiting_players()
    for partition in board.all_partitions():
        repair_marked_players(partition)
    profiles.refresh_stale()
    return board.slug
