from scores.actions.moderation import bulk_corrections, corrections
from scores.api import inputs
from scores.api.access import require_board, require_scope
from scores.api.base import ApiView, Operation
from scores.api.batches import Batch, submit_batch
from scores.queries.boards import catalog
from scores.queries.history import events
from scores.rules.api import replies
from scores.rules.api.access import Scope
from scores.rules.api.fields import parse_integer
from scores.rules.api.refusals import Code, invalid
from scores.rules.api.replies import BatchReceipt
from scores.rules.boards.board_rules import BoardRules
from scores.rules.limits import MAX_SCORE
from scores.rules.scoring.corrections import Where
from scores.rules.scoring.events import takes_no_events
from stores import lanes


class Events(ApiView):
    notes_refusals = True

    def find_board(self) -> BoardRules | None:
        return None if self.takes_any_board else super().find_board()

    @property
    def takes_any_board(self) -> bool:
        return self.request.method == "POST" and self.request.path_info == "/v1/events"

    @Operation("listEvents", "Ledger", Scope.HISTORY, statuses={200: "Events."})
    def get(self, query: inputs.EventsQuery) -> replies.EventPage:
        """List events.

        The ledger, newest first. It may trail by the board's backlog.
        """
        return events.page(self.board, query.user_id, query.limit, query.cursor)

    @Operation(
        "submitEvents",
        "Submitting",
        Scope.WRITE,
        statuses={200: "A result for each event."},
        example={
            "events": [
                {"event_id": "match-81:1", "user_id": "mary1934", "points": 1, "proof_ref": "match-81"},
                {"event_id": "match-81:2", "user_id": "kai", "points": 3, "proof_ref": "match-81"},
            ]
        },
        uses_sql=False,
        lane=lanes.BATCHES,
    )
    def post(self, body: Batch) -> BatchReceipt:
        """Submit a batch.

        Submit up to 1,000 events. One bad event does not stop the others.

        In `POST /v1/events`, each event may name its `board`.
        """
        slug, any_board = self.kwargs["slug"], self.takes_any_board and body.names_a_board()
        if not any_board:
            require_board(self.key_access, board := catalog.board(slug))
            if board.sources:
                raise takes_no_events(board)
        return submit_batch(body, self.key_access, slug, any_board=any_board)


class Event(ApiView):
    @Operation(
        "getEvent", "Ledger", Scope.HISTORY, statuses={200: "The event."}, errors=[Code.EVENT_NOT_FOUND]
    )
    def get(self, event_id: str) -> replies.Event:
        """Get an event.

        Any acknowledged event, by its id.
        """
        return events.describe(self.board, corrections.persist_and_get_event(self.board, event_id))


class Corrections(ApiView):
    @Operation(
        "correctEvent",
        "Ledger",
        Scope.WRITE,
        statuses={
            200: "The event as it is now; or, for a `proof_ref` or `user_id`, how many changed.",
            202: "For `where`, the job. Its result has `correction`, `changed` and `players`.",
        },
        errors=[Code.EVENT_NOT_FOUND, Code.EVENT_REVOKED],
        example={"action": "revoke", "event_id": "match-81:1", "reason": "The match was replayed."},
    )
    def post(self, body: inputs.CorrectionRequest) -> replies.Event | replies.Corrected | replies.Started:
        """Correct events.

        Revoke, restore or confirm an event, or all that have one proof or one player, or that meet some
        conditions. Only `confirm` without `where` can do without the admin scope.

        Repeating a correction changes nothing.
        """
        if body.action != "confirm" or body.where:
            require_scope(self.key_access, Scope.ADMIN)
        if sum(name is not None for name in (body.event_id, body.proof_ref, body.user_id, body.where)) != 1:
            raise invalid("event_id", "is required, or else one of proof_ref, user_id and where")
        if body.where:
            self.status_code = 202
            return _start(self, bulk_corrections.plan_correction(self.board, body.where, body.action), body)
        if body.dry_run:
            raise invalid("dry_run", "needs where, which can name a user_id or a proof_ref too")
        why = body.action, body.reason or "", self.key_access.actor
        if body.event_id is not None:
            return events.describe(self.board, corrections.correct_one(self.board, body.event_id, *why))
        where = Where.parse({"proof_ref": body.proof_ref, "user_id": body.user_id})
        correction = corrections.correct_all(self.board, where, *why)
        return replies.Corrected(changed=correction.changed, correction=correction.pk)


class Undo(ApiView):
    @Operation(
        "undoCorrection",
        "Ledger",
        Scope.ADMIN,
        statuses={202: "The job. Its result has `correction`, `changed` and `players`."},
        errors=[Code.CORRECTION_NOT_FOUND],
        example={"reason": "The build was sound after all."},
    )
    def post(self, correction_id: str, body: inputs.UndoRequest) -> replies.Started:
        """Undo a correction.

        Put back the events that it changed and no later correction has. An undoing is a correction too.
        """
        return _start(
            self, bulk_corrections.plan_undo(self.board, parse_integer(correction_id, 0, MAX_SCORE)), body
        )


def _start(
    view: ApiView, plan: bulk_corrections.Plan, body: inputs.CorrectionRequest | inputs.UndoRequest
) -> replies.Started:
    if body.dry_run:
        return replies.Started(job=bulk_corrections.start_dry_run(view.board, plan, view.key_access.actor).pk)
    return replies.Started(
        job=bulk_corrections.start(view.board, plan, body.reason or "", view.key_access.actor).pk
    )
