from leaderboard_site.stores import bulk, clock
from scores.actions import leases
from scores.actions.boards import create_board
from scores.actions.persist import catch_up
from scores.actions.rotate import rotate
from scores.actions.submit import submit
from scores.models import Board
from scores.rules import demo

BATCH_SIZE = 1_000


def load_demo() -> list[str]:
    """The slugs of the boards that it made. One that exists already is left as it is."""
    taken = set(Board.objects.values_list("slug", flat=True))
    return [_load(sample) for sample in demo.BOARDS if sample.settings["slug"] not in taken]


def _load(sample: demo.DemoBoard) -> str:
    board = create_board(sample.settings, actor="demo").rules
    with leases.hold(leases.of_import(board)):  # so that no worker publishes half a month
        for batch in bulk.chunks(demo.submissions(sample, clock.now()), BATCH_SIZE):
            submit(board, batch)
        catch_up(board.all_partitions())
    rotate(board, wait_for_quiet=False)
    return board.slug
