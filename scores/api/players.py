from typing import Any

from django.http import HttpRequest, HttpResponseBase

from players import models, profiles
from scores.actions.moderation import merging, redaction
from scores.actions.moderation.bans import persist_and_get_player, set_banned
from scores.actions.moderation.erasure import erase, erase_unregistered
from scores.actions.moderation.profile_access import require_within_reach
from scores.api import inputs
from scores.api.base import ApiView, Operation
from scores.api.responses import json_stream, no_content
from scores.queries.history import player_export, refused_events
from scores.rules.api import replies
from scores.rules.api.access import Scope
from scores.rules.api.fields import is_visible
from scores.rules.api.refusals import Code, Refusal, invalid
from stores import sql


class Player(ApiView):
    @Operation(
        "getPlayer", "Players", Scope.HISTORY, statuses={200: "The player."}, errors=[Code.PLAYER_NOT_FOUND]
    )
    def get(self, user_id: str) -> replies.Player:
        """Get a player.

        A player's name, avatar and ban.
        """
        require_within_reach(self.key_access, user_id)
        return _describe(persist_and_get_player(user_id))

    @Operation("setProfile", "Players", Scope.WRITE, statuses={200: "The player."}, example={"name": "Mary"})
    def put(self, user_id: str, body: inputs.ProfileChange) -> replies.Player:
        """Set a name or avatar.

        Set a name, an avatar or both, creating the player if need be.

        A name with no visible character leaves the name as it was. A key that is limited to some boards
        gets 403 for a player who is only on others.
        """
        if not body.model_fields_set:
            raise invalid("body", "must have name, avatar or both")
        require_within_reach(self.key_access, user_id)
        changes = {field: getattr(body, field) for field in body.model_fields_set}
        if body.name is not None and not is_visible(body.name):
            del changes["name"]
        profiles.update(user_id, changes)
        return _describe(persist_and_get_player(user_id))

    @Operation(
        "setBan",
        "Players",
        Scope.ADMIN,
        statuses={200: "The player."},
        errors=[Code.PLAYER_NOT_FOUND],
        example={"banned": False, "reason": "The appeal was upheld."},
        all_boards=True,
    )
    def patch(self, user_id: str, body: inputs.BanRequest) -> replies.Player:
        """Ban, or lift a ban.

        Ban a player on every board, or lift the ban.
        """
        return _describe(
            set_banned(persist_and_get_player(user_id), body.banned, body.reason or "", self.key_access.actor)
        )

    @Operation(
        "erasePlayer",
        "Players",
        Scope.ADMIN,
        statuses={204: "Erased."},
        errors=[Code.PLAYER_NOT_FOUND],
        all_boards=True,
    )
    def delete(self, user_id: str, query: inputs.EraseQuery) -> None:
        """Erase a player.

        Erase a player's identity. Their results stay, under an anonymous id.

        The header `Mentions-Left` counts the texts that may still name them, which the console lists.
        """
        try:
            player = persist_and_get_player(user_id)
        except Refusal:
            if not refused_events.unregistered(user_id):
                raise
            erase_unregistered(user_id, self.key_access.actor)
            return
        player = erase(player, self.key_access.actor, remember=query.remember)
        left = [mention.pk for mention in redaction.remaining(player)]
        if left and query.redact_all:
            redaction.settle(player, left, self.key_access.actor)
        response = no_content()
        response["Mentions-Left"] = player.mentions.count()
        return response  # type: ignore[return-value]


class Merge(ApiView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.method in ("GET", "HEAD", "PUT", "PATCH", "DELETE"):  # then "/merge" is the end of an id
            return Player.as_view()(request, user_id=f"{kwargs['user_id']}/merge")
        return super().dispatch(request, *args, **kwargs)

    @Operation(
        "mergePlayer",
        "Players",
        Scope.ADMIN,
        statuses={200: "The player whom both ids now name; or, for a dry run, their scores."},
        errors=[Code.PLAYER_NOT_FOUND, Code.SCORE_OUT_OF_RANGE],
        example={"into": "account-7", "reason": "Linked their account.", "dry_run": True},
        uses_sql=False,  # it waits for other merges without a connection
        all_boards=True,
    )
    def post(self, user_id: str, body: inputs.MergeRequest) -> replies.Player | replies.MergePreview:
        """Merge a player into another.

        Make this id another name for `into`, who gets all its events. It cannot be undone.

        Published versions keep their rows. If either player is banned, the result is.
        """
        with sql.long_timeout():
            player = merging.find_player(user_id)
            if body.dry_run:
                return replies.MergePreview(boards=merging.preview(player, user_id, body.into))
        return _describe(merging.merge(player, user_id, body.into, body.reason or "", self.key_access.actor))


class PlayerData(ApiView):
    @Operation(
        "exportPlayer",
        "Players",
        Scope.HISTORY,
        statuses={200: "All that is held on the player."},
        errors=[Code.PLAYER_NOT_FOUND],
        all_boards=True,
    )
    def get(self, user_id: str) -> replies.PlayerData:
        """Export a player's data.

        All that is held on one player, for a privacy request. It is streamed, and may be large.
        """
        try:
            player = persist_and_get_player(user_id)
        except Refusal:
            if (stand_in := refused_events.unregistered(user_id)) is None:
                raise
            player = stand_in
        return json_stream(player_export.as_json(player))  # type: ignore[return-value]


def _describe(player: models.Player) -> replies.Player:
    return replies.Player(
        user_id=player.user_id, name=player.name, avatar=player.avatar, banned=player.banned
    )
