from msgspec import UNSET

from scores.actions.submit.rank_change import rank_change
from scores.actions.submit.submit import submit
from scores.api import inputs, metrics
from scores.api.base import ApiView, Operation, ranking_read
from scores.queries import tokens
from scores.queries.ranks import inexact, player_ranks, rankings, results
from scores.rules import limits
from scores.rules.api import replies
from scores.rules.api.access import Scope
from scores.rules.api.refusals import Code
from scores.rules.scoring.events import Submission
from scores.rules.windows.times import SECOND, to_text
from stores import clock

HTTP_STATUS = {"accepted": 201, "duplicate": 200, "queued": 202}
SELECTION_ERRORS = (Code.WINDOW_NOT_FOUND, Code.SEGMENT_NOT_FOUND, Code.VERSION_NOT_FOUND)


class Scores(ApiView):
    notes_refusals = True

    @ranking_read(
        "listScores",
        statuses={200: "Rows in board order."},
        errors=[*SELECTION_ERRORS, Code.VERSION_CONFLICT],
    )
    def get(self, query: inputs.PageQuery) -> replies.ScorePage:
        """List the ranking.

        A page of the ranking, from the top, an offset or a cursor.

        A walk by cursor lists each player whose score did not change exactly once.
        """
        read = rankings.shared_page if query.exact else inexact.page
        return read(self.selection(query), query.limit, query.offset, query.cursor)

    @Operation(
        "submitScore",
        "Submitting",
        Scope.WRITE,
        statuses={
            201: "Stored. Every later read of an open window shows it.",
            200: "A retry of a stored event. Nothing changed.",
            202: "Stored in SQL while live ranking is unavailable.",
        },
        errors=[
            Code.EVENT_CONFLICT,
            Code.POINTS_OUT_OF_BOUNDS,
            Code.SCORE_OUT_OF_RANGE,
            Code.IN_THE_FUTURE,
            Code.OUTSIDE_BOARD_DATES,
            Code.TOO_OLD,
        ],
        example={"user_id": "mary1934", "points": 1, "name": "Mary"},
        uses_sql=False,
        on_loop=True,
    )
    def post(self, query: inputs.SubmitQuery, body: Submission) -> replies.SubmitReply:
        """Submit a score.

        Submit one event, and get the player's score and rank.

        After a time-out or a 503, send it again with the same `event_id`.
        """
        result = submit(self.board, body)
        metrics.EVENTS[result.status or "rejected"].inc()
        if result.status is None or result.status == "rejected":
            self.notes_refusals = False  # `submit` has
            raise result.refusal  # type: ignore[misc]
        self.status_code = HTTP_STATUS[result.status]
        change = rank_change(self.board, result, query.overtaken or 0)
        return replies.SubmitReply(
            event_id=result.event.event_id,
            status=result.status,
            position=result.position,
            window=self.board.spans_at(result.occurred_at)[0].id,
            late=result.late,
            score=change.score,
            rank=change.rank,
            previous_score=change.previous_score,
            previous_rank=change.previous_rank,
            overtaken=change.overtaken if query.overtaken else UNSET,
        )


class PlayerScore(ApiView):
    @ranking_read(
        "getScore", statuses={200: "The player's row."}, errors=[*SELECTION_ERRORS, Code.NOT_RANKED]
    )
    def get(self, user_id: str, query: inputs.PlayerQuery) -> replies.PlayerScore:
        """Get a player's rank.

        One player's rank, and their neighbours.
        """
        read = rankings.shared_player if query.exact else inexact.player
        found = read(self.selection(query), user_id, query.around)
        if query.results:
            found.results = results.of_player(self.board, found, found.user_id)
        return found


class Lookup(ApiView):
    @ranking_read(
        "lookUpScores",
        statuses={200: "Those found, in board order."},
        errors=SELECTION_ERRORS,
        example={"user_ids": ["mary1934", "noor"]},
    )
    def post(self, query: inputs.RowsQuery, body: inputs.Lookup) -> replies.Group:
        """Rank a group.

        Rank a group, such as a player's friends.
        """
        return rankings.lookup(self.selection(query), body.user_ids)


class Distribution(ApiView):
    @ranking_read("getDistribution", statuses={200: "Ranges that cover everyone."}, errors=SELECTION_ERRORS)
    def get(self, query: inputs.DistributionQuery) -> replies.Distribution:
        """Get the distribution of scores.

        How many players there are in each range of scores.
        """
        return rankings.distribution(self.selection(query), query.buckets)


class Ranks(ApiView):
    @Operation(
        "listRanks", "Rankings", Scope.READ, statuses={200: "A rank on each board."}, for_own_player=True
    )
    def get(self, user_id: str, query: inputs.RanksQuery) -> replies.RankPage:
        """List a player's ranks.

        A player's row on each of this key's boards on which they rank, by slug.

        A board that is new to the player may be missing for as long as its backlog.
        """
        access = self.token.key if self.token else self.key_access
        page = player_ranks.page(access, user_id, query.prefix, query.window, query.limit, query.cursor)
        if self.token:
            rankings.hide_banned(page.items)
        return page


class PlayerTokens(ApiView):
    @Operation(
        "createPlayerToken",
        "Players",
        Scope.READ,
        statuses={201: "The token."},
        example={"user_id": "mary1934"},
        uses_sql=False,
    )
    def post(self, body: inputs.TokenRequest) -> replies.PlayerToken:
        """Make a player's token.

        With it, a game client or a web page reads this key's boards as if they were public.

        Nothing is stored. Revoking the key ends all of its tokens.
        """
        expires_at = clock.now() + (body.ttl_seconds or limits.USUAL_TOKEN_SECONDS) * SECOND
        token = tokens.make(self.key_access, body.user_id, expires_at)
        return replies.PlayerToken(token=token, expires_at=to_text(expires_at))
