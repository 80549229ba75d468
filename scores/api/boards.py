from functools import partial
from typing import Annotated, Any

from scores.actions.history import replay
from scores.actions.setup import boards
from scores.api import board_types, inputs
from scores.api.base import ApiView, Operation
from scores.queries import status
from scores.queries.boards import board_lists, catalog
from scores.rules.api import replies
from scores.rules.api.access import KeyAccess, Scope
from scores.rules.api.refusals import BoardReplaced, Code, Refusal, invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.boards.board_settings import FIXED_BY_FIRST_EVENT, BoardSettings

LAPS: dict[str, Any] = {
    "slug": "laps",
    "name": "Best lap",
    "operator": "best",
    "order": "asc",
    "periods": ["weekly", "all_time"],
}
NEEDS_ALL_OR_A_PATTERN = (
    "To make a board, the key must cover every board, or have a pattern that fits the slug."
)

read_operation = partial(Operation, tag="Boards", scope=Scope.READ)
admin_operation = partial(Operation, tag="Boards", scope=Scope.ADMIN)


class Boards(ApiView):
    @read_operation("listBoards", statuses={200: "Boards."}, uses_sql=False)
    def get(self, query: inputs.BoardsQuery) -> board_types.BoardPage:
        """List boards.

        The boards that this key covers, by slug.
        """
        catalog.newest()
        listed = board_lists.page(self.key_access, query.prefix, query.limit, query.cursor)
        return board_types.BoardPage(
            items=list(map(board_types.ListedBoard.of, listed.boards)), next_cursor=listed.next_cursor
        )

    @admin_operation(
        "createBoard",
        statuses={201: "The board."},
        errors=[Code.BOARD_EXISTS],
        example=LAPS,
        note=NEEDS_ALL_OR_A_PATTERN,
    )
    def post(self, body: Annotated[dict[str, Any], board_types.NewBoard]) -> board_types.Board:
        """Create a board.

        Create a board. It works at once.
        """
        _require_may_create(self.key_access, str(body.get("slug")))
        _require_covered_sources(self.key_access, body, None)
        return _with_status(boards.create_board(body, self.key_access.actor).rules)


class Board(ApiView):
    def find_board(self) -> BoardRules | None:
        if self.request.method != "PUT":
            return super().find_board()
        catalog.recheck()
        return catalog.boards([self.kwargs["slug"]]).get(self.kwargs["slug"])

    @read_operation("getBoard", statuses={200: "The board."}, uses_sql=False)
    def get(self) -> board_types.Board:
        """Get a board.

        A board's settings and backlog.
        """
        if catalog.outdated([self.board]):
            raise BoardReplaced
        return _with_status(self.board)

    @admin_operation(
        "putBoard",
        statuses={200: "The board, which existed.", 201: "The new board."},
        example={"name": "Monthly ladder"},
        note=NEEDS_ALL_OR_A_PATTERN,
    )
    def put(self, body: Annotated[dict[str, Any], board_types.WholeBoard]) -> board_types.Board:
        """Create or update a board.

        Give a board exactly these settings. Those left out take their defaults.
        """
        slug = self.kwargs["slug"]
        if body.get("slug") not in (None, slug):
            raise invalid("slug", "must be the one in the path, or be left out")
        if self.board is None:
            _require_may_create(self.key_access, slug)
        _require_covered_sources(self.key_access, body, self.board)
        wanted = BoardSettings.of_new_board(body | {"slug": slug})
        (update,) = boards.put_boards([wanted], self.key_access.actor)
        self.status_code = 200 if update.before else 201
        return _with_status(update.board.rules)

    @admin_operation(
        "changeBoard",
        statuses={200: "The board."},
        errors=[Code.BOARD_EXISTS],
        example={"name": "Monthly ladder"},
        note=f"The first event fixes {', '.join(f'`{name}`' for name in FIXED_BY_FIRST_EVENT)}."
        " A replay can still change them, but for `slug` and `league`.",
    )
    def patch(self, body: Annotated[dict[str, Any], board_types.BoardChange]) -> board_types.Board:
        """Change a board.

        Change some of a board's settings. A null sets one back to its default.

        An `ends_at` of `now` ends the season at once.
        """
        if body.get("slug", self.board.slug) != self.board.slug and self.board.id not in (
            self.key_access.boards or ()
        ):
            _require_may_create(self.key_access, str(body["slug"]))
        _require_covered_sources(self.key_access, body, self.board)
        return _with_status(boards.change_board(self.board.id, body, self.key_access.actor).rules)

    @admin_operation("deleteBoard", statuses={204: "Deleted."})
    def delete(self, query: inputs.DeleteQuery) -> None:
        """Delete a board.

        Delete a board. The slug is free at once, and the data goes in the background.
        """
        if query.confirm != self.board.slug:
            raise invalid("confirm", f"must be the board's slug, {self.board.slug}")
        boards.delete_board(self.board, self.key_access.actor)


class Replay(ApiView):
    @Operation(
        "replayBoard",
        "Boards",
        Scope.ADMIN,
        statuses={202: "The job."},
        example={"settings": {"ties": "first"}, "reason": "Whoever got there first should win."},
    )
    def post(self, body: board_types.ReplayRequest) -> replies.Started:
        """Change a board's rules.

        Change settings that the first event has fixed, and count every event again under them. If one
        cannot be expressed under the new rules, the job fails with `replay_impossible` and nothing changes.
        """
        _require_covered_sources(self.key_access, body.settings, self.board)
        actor, reason = self.key_access.actor, body.reason or ""
        job = replay.request(self.board, body.settings, actor, reason, dry_run=bool(body.dry_run))
        return replies.Started(job=job.pk)


def _require_may_create(access: KeyAccess, slug: str) -> None:
    if not access.may_create(slug):
        raise Refusal(Code.FORBIDDEN, f"This key is limited to some boards, and cannot make {slug[:100]!r}.")


def _require_covered_sources(access: KeyAccess, settings: dict[str, Any], board: BoardRules | None) -> None:
    """A combined board shows what its sources hold, to whoever may read it."""
    if access.boards is None or settings.get("sources") is None:
        return
    wanted = BoardSettings.parse({"slug": "any", "sources": settings["sources"]}).sources
    if wanted and wanted != (board and board.sources):
        for name in wanted.boards:
            if not access.may_create(name) and name not in access.boards.values():
                raise Refusal(Code.FORBIDDEN, f"This key does not cover {name}, so it cannot be a source.")


def _with_status(board: BoardRules) -> board_types.Board:
    return board_types.Board.of(
        board, backlog=status.backlog(board), pruned_before=status.pruned_before(board) or None
    )
