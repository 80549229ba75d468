"""Everything about one player: "my win is missing", bans, export and erasure."""

from contextlib import suppress
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.http import content_disposition_header

from players.models import Mention, Player
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import bans, erasure, profile_changes, redaction
from scores.actions.sync.persist import persist
from scores.admin.events import rejects
from scores.admin.players import player_results
from scores.admin.players.player_search import LAST_SEARCH_PAGE, NEWEST_PLAYERS, find_players
from scores.admin.shared import charts
from scores.admin.shared.base import (
    Crumb,
    allowed,
    newest_page,
    number,
    page_number,
    picked_board,
    posted,
    show,
    url,
)
from scores.admin.shared.confirmation import ReasonForm, TypeItForm, confirm
from scores.admin.shared.stale import last_action
from scores.ledger import history, search
from scores.models import AuditEntry, SetAside
from scores.queries.boards import partitions
from scores.queries.boards.partitions import busy_for
from scores.queries.history import event_status, player_export, refused_events
from scores.rules import limits
from scores.rules.api.fields import is_visible, parse_avatar, parse_text
from scores.rules.api.refusals import Refusal
from stores.errors import Unavailable
from stores.outages import none_in_outage

PAGE_SIZE = 50
EVENTS = 25
BOARDS = 12
PLACINGS = 60
REFUSALS = ACTIONS = 10
DECISIONS = [AuditEntry.Action.BAN, AuditEntry.Action.LIFT_BAN, AuditEntry.Action.MERGE]


class ProfileForm(ReasonForm):
    name = forms.CharField(required=False, help_text="The game can set it again, with its next score.")
    avatar = forms.CharField(required=False, help_text="An https URL.")
    field_order = ["name", "avatar"]

    def clean_name(self) -> str | None:
        name = self._parsed("name", lambda name: parse_text(name, limits.NAME_LENGTH))
        if name and not is_visible(name):
            raise forms.ValidationError("It has no visible character. To remove the name, leave this empty.")
        return name

    def clean_avatar(self) -> str | None:
        return self._parsed("avatar", parse_avatar)

    def _parsed(self, field: str, parse: Any) -> str | None:
        try:
            return parse(self.cleaned_data[field]) if self.cleaned_data[field] else None
        except ValueError as error:
            raise forms.ValidationError(f"It {error}.") from None


class EraseForm(TypeItForm):
    forget_id = forms.BooleanField(
        label="Keep no digest of the id",
        required=False,
        help_text="The id can then play again despite a ban, and an import can bring it back.",
    )
    field_order = ["forget_id"]


def player_list(request: HttpRequest) -> HttpResponse:
    text, next_from = request.GET.get("q", "").strip()[: limits.NAME_LENGTH], None
    page, has_more = min(page_number(request), LAST_SEARCH_PAGE), False
    if text:
        found = find_players(text, page * PAGE_SIZE + 1)[(page - 1) * PAGE_SIZE :]
        found, has_more = found[:PAGE_SIZE], len(found) > PAGE_SIZE
    else:
        players = Player.objects.all()
        if request.GET.get("banned"):
            players = players.filter(banned__in=[True])  # spelt so that SQLite uses the index
        found, next_from = newest_page(request, players, PAGE_SIZE)
    context: dict[str, Any] = {
        "players": found,
        "next_from": next_from,
        "page": page,
        "has_more": has_more and page < LAST_SEARCH_PAGE,
        "cut_short": has_more,
    }
    if allowed(request, "players.erase_player"):
        mentioned = Player.objects.filter(pk__in=Mention.objects.values("player"), erased=True)
        context["mentioned"] = mentioned.order_by("pk").first()
    if text and allowed(request, "scores.view_event"):  # someone who was only ever refused is no player
        context["refused"] = rejects.refused(refused_events.newest_first().filter(user_id=text), REFUSALS)
        context["set_aside"] = rejects.set_aside(SetAside.objects.filter(user_id=text))
    if text and not Player.objects.filter(user_id=text).exists():
        context["unregistered"] = refused_events.unregistered(text)
    return show(request, "players", "Players", newest_searched=NEWEST_PLAYERS, **context)


def by_user_id(request: HttpRequest) -> HttpResponse:
    """Rankings know ids, not primary keys."""
    user_id = request.GET.get("user_id", "")
    found = Player.objects.filter(user_id=user_id).first()
    with suppress(Refusal):
        found = found or none_in_outage(bans.persist_and_get_player)(user_id)
    return redirect(_address(found) if found else url("players_player_changelist", q=user_id))


def player_page(request: HttpRequest, pk: int) -> HttpResponse:
    player, picked, page = get_object_or_404(Player, pk=pk), picked_board(request), page_number(request)
    if player.merged_into:
        return redirect(_address(player.merged_into))
    rows = player.with_merged()
    user_ids = [each.user_id for each in rows]
    played = [picked.pk] if picked else history.boards_played(player, search.boards_of(player))
    on_page = played[(page - 1) * BOARDS : page * BOARDS]
    found = partitions.boards_with_ids(on_page)
    boards = [found[board_pk] for board_pk in on_page if board_pk in found]
    context: dict[str, Any] = {
        "player": player,
        "merged": rows[1:],
        "played": len(played),
        "listed": len(boards),
        "page": page,
        "has_more": len(played) > page * BOARDS,
        "picked": picked,
        "last_ban": _last_ban(player),
        "is_mentioned": player.erased and player.mentions.exists(),
        "has_erased_id": player.banned and player.erased_ids.exists(),
    }
    if allowed(request, "scores.view_auditentry"):
        entries = AuditEntry.objects.filter(player__in=rows).order_by("-pk")
        context["history"] = entries.prefetch_related("board", "player", "event")[:ACTIONS]
    if allowed(request, "scores.view_board"):
        context["ranks"] = player_results.current_ranks(player, boards)
        context["placings"] = player_results.past_placings(player, boards)[:PLACINGS]
        context["memberships"] = player_results.memberships(player, boards, PLACINGS)
        context["seats"] = player_results.league_seats(player, boards, PLACINGS)
    if allowed(request, "scores.view_event"):
        refused = refused_events.newest_first().filter(user_id__in=user_ids)
        context["refused"] = rejects.refused(refused, REFUSALS)
        context["set_aside"] = rejects.set_aside(SetAside.objects.filter(user_id__in=user_ids))
    if allowed(request, "scores.view_event") and boards:
        start = number(request.GET.get("from"))
        # Their newest events can only be on the boards that they played last.
        events = search.events_of(player, played if start else played[: EVENTS + 1], EVENTS, start)
        progress = player_results.score_chart(player, boards[0])
        context |= {
            "statuses": event_status.explain(events.events),
            "next_from": events.next_from,
            "charted": boards[0],
            "chart": charts.steps(progress),
            "charted_events": progress.partial and player_results.CHARTED_EVENTS,
        }
    return show(request, "player", player.name or player.user_id, _crumbs(), **context)


def ban(request: HttpRequest, pk: int) -> HttpResponse:
    lines = [
        "They leave every open ranking at once, on every board. Their events are still recorded.",
        "Published windows that they are in need a new version to show it.",
    ]
    return _set_banned(request, pk, True, "The player is banned.", title="Ban player", lines=lines)


def lift_ban(request: HttpRequest, pk: int) -> HttpResponse:
    lines = ["All their events count again, including those sent during the ban. Revoked ones stay revoked."]
    return _set_banned(request, pk, False, "The ban is lifted.", title="Lift ban", lines=lines)


def edit_profile(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk)
    form = ProfileForm(posted(request), initial={"name": player.name, "avatar": player.avatar})

    def save(reason: str, **profile: str | None) -> str:
        if changes := {field: value for field, value in profile.items() if field in form.changed_data}:
            profile_changes.change_profile(player, changes, reason, actor(request))
        return "The profile is saved."

    return _confirm(request, player, form, save, title="Save profile", obstacle=_if_erased(player))


def erase(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk).current

    def forget(confirm: str, forget_id: bool) -> str:
        erasure.erase(player, actor(request), remember=not forget_id)
        return "The player is erased. Their results remain under this anonymous id."

    lines = [
        "Their id, names, avatar, proofs, metadata and the reasons for corrections are removed for good.",
        "Their results stay under an anonymous id, so nobody's rank moves. To remove those, ban first.",
        "Other reasons and file names that may name them are listed afterwards, for you to redact.",
        "An upload that names them is deleted, or imported without their rows if it was confirmed.",
        "A keyed digest of their id is kept, so that later imports leave them out.",
    ]
    if player.banned:
        lines[1] = "Their results stay under an anonymous id, which stays banned, so nobody's rank moves."
        lines[-1] += " It also keeps their present id banned, until you lift the ban."
    if player.merged.exists():
        lines.insert(1, "So are the ids that were merged into them.")
    form = EraseForm(posted(request), player.user_id)
    page: dict[str, Any] = {"title": "Erase player", "lines": lines, "obstacle": _if_erased(player)}
    response = _confirm(request, player, form, forget, danger=True, **page)
    if response.status_code == 302 and redaction.remaining(player):
        return redirect(url("players_player_mentions", player.pk))
    return response


def export(request: HttpRequest, pk: int) -> StreamingHttpResponse:
    return download_of(get_object_or_404(Player, pk=pk).current)


def download_of(player: Player) -> StreamingHttpResponse:
    with suppress(Unavailable):
        persist(busy_for(player.user_id))
    headers = {
        "Content-Disposition": content_disposition_header(True, f"player-{player.pk or 'refused'}.json")
    }
    return StreamingHttpResponse(
        player_export.as_json(player), content_type="application/json", headers=headers
    )


def _set_banned(request: HttpRequest, pk: int, banned: bool, done: str, **page: Any) -> HttpResponse:
    player = get_object_or_404(Player, pk=pk)

    def change(reason: str) -> str:
        bans.set_banned(player, banned, reason, actor(request))
        return done

    if player.banned == banned:
        page["obstacle"] = "The player is banned already." if banned else "The player is not banned."
    return _confirm(request, player, ReasonForm(posted(request)), change, danger=banned, **page)


def _last_ban(player: Player) -> AuditEntry | None:
    return player.audit.filter(action=AuditEntry.Action.BAN).order_by("pk").last() if player.banned else None


def _standing(player: Player) -> str:
    words = "banned" if player.banned else "not banned"
    if ban := _last_ban(player):
        words += f" by {ban.actor} ({ban.reason or 'no reason given'})"
    return f"erased and {words}" if player.erased else words


def _confirm(request: HttpRequest, player: Player, form: forms.Form, do: Any, **page: Any) -> HttpResponse:
    name, back = player.name or player.user_id, _address(player)
    decisions = player.audit.filter(action__in=DECISIONS)
    facts = {"The player": _standing(player), "The last decision about them": last_action(decisions)}
    page |= {"subject": name, "facts": facts}
    return confirm(request, form, do, crumbs=[*_crumbs(), (name, back)], back=back, **page)


def _if_erased(player: Player) -> str | None:
    return "The player has been erased." if player.erased else None


def _address(player: Player) -> str:
    return url("players_player_change", player.pk)


def _crumbs() -> list[Crumb]:
    return [("Players", url("players_player_changelist"))]
