"""Makes one player's id another name for a second player."""

from typing import NamedTuple

from django.db import transaction

from players import former_names, merges, profiles, registration
from players.models import Player
from scores.actions.moderation.bans import change_ban, persist_and_get_player
from scores.actions.sync.persist import persist
from scores.ledger import damage, history, merging, totals, windows
from scores.ledger.amend import Amendment, amend
from scores.models import AuditEntry, Change
from scores.queries.boards.partitions import busy_for
from scores.rules.api import replies
from scores.rules.api.refusals import invalid
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.score import clamp
from stores import clock, sql
from stores.batcher import with_own_answers
from stores.errors import Outage, Overloaded
from stores.outages import skipped_in_outage

MOST_TOGETHER = 16
"""In one amendment, during which no event is stored."""


class _Merge(NamedTuple):
    player: Player
    user_id: str
    into_id: str
    reason: str
    actor: str


def find_player(user_id: str) -> Player:
    return merges.find(user_id) or persist_and_get_player(user_id)


def merge(player: Player, user_id: str, into_id: str, reason: str, actor: str) -> Player:
    """`user_id` is the id by which the caller named the player. Returns the player whom both now name."""
    return _make_together(None, _Merge(player, user_id, into_id, reason, actor))


@sql.long_timeout()
def _make(_: None, wanted: list[_Merge]) -> list[Player]:
    """Most of a merge's cost can be shared."""
    _persist(*(user_id for each in wanted for user_id in (each.player.user_id, each.into_id)))
    return amend(lambda amendment: [_edit(amendment, each) for each in wanted], wanted[0].actor)


_make_together = with_own_answers(_make, MOST_TOGETHER, met_by_all=(Outage, Overloaded), gather_seconds=0.03)


def _edit(amendment: Amendment, wanted: _Merge) -> Player:
    amendment.actor, amendment.reason = wanted.actor, wanted.reason
    merged, into = _pair(wanted.player, wanted.user_id, wanted.into_id)
    if merged == into:
        return merged
    if into is None:
        amendment.hold_players()
        registration.register([wanted.into_id], {}, cached=False)
        into = Player.objects.get(user_id=wanted.into_id)
    if merged.banned != into.banned:
        change_ban(amendment, (into if merged.banned else merged).pk, banned=True)
    with amendment.merging(merged.pk, into.pk) as (merged, into):
        merges.point_at(merged, into)
        _hand_over_profile(merged, into)
    amendment.record(AuditEntry.Action.MERGE, player_pk=into.pk, details={"merged": merged.pk})
    amendment.record(None, Change.Type.PLAYER_MERGED, player_pk=merged.pk, details={"into": into.pk})
    return into


def preview(player: Player, user_id: str, into_id: str) -> list[replies.MergedBoard]:
    """For the current window of each board on which either has played. It refuses as the merge would."""
    _persist(player.user_id, into_id)
    with transaction.atomic():
        totals.lock()
        merged, into = _pair(player, user_id, into_id)
        boards = damage.rules_of(history.boards_of(merged) | (history.boards_of(into) if into else set()))
        boards = {pk: board for pk, board in boards.items() if not board.sources}
        damage.require_whole_totals(boards.values())
        theirs, others = (merging.scores_of(boards, each.pk if each else 0) for each in (merged, into))
    columns = theirs, others, theirs if merged == into else merging.merged(theirs, others)
    current = {board: board.find_span("current", clock.now()).id for board in boards.values()}
    pks = windows.primary_keys({(board.id, window_id) for board, window_id in current.items()})

    def row(board: BoardRules) -> replies.MergedBoard:
        place = board, pks.get((board.id, current[board]), 0)
        wholes = (each.get(place, {}).get(merging.WHOLE) for each in columns)
        scores = (board.score_of_key(clamp(each.key)) if each else None for each in wholes)
        return replies.MergedBoard(board.slug, current[board], *scores)

    return sorted(map(row, current), key=lambda each: each.board)


@skipped_in_outage
def _persist(*user_ids: str) -> None:
    persist(busy_for(*user_ids))


def _pair(player: Player, user_id: str, into_id: str) -> tuple[Player, Player | None]:
    """As they are now. The two are the same if this merge has been made."""
    merged, into = Player.objects.get(pk=player.pk).current, merges.find(into_id)
    if user_id == into_id or (merged == into and user_id == merged.user_id):
        raise invalid("into", "names the same player")
    if merged.erased or (into and into.erased):
        raise invalid("user_id" if merged.erased else "into", "names a player who was erased")
    return merged, into


def _hand_over_profile(merged: Player, into: Player) -> None:
    former = former_names.of(merged)
    former_names.add((into.pk, name) for name in [merged.name, *former] if name != into.name)
    if former:
        merged.former_names.all().delete()
    lacking = [name for name in ("name", "avatar") if getattr(merged, name) and not getattr(into, name)]
    if lacking:
        user_ids = profiles.store(into.user_id, {name: getattr(merged, name) for name in lacking})
        transaction.on_commit(lambda: profiles.refresh_stale(user_ids))
        into.refresh_from_db()
