"""Every address of the console, with the permission that it needs, and the columns of its plain lists."""

from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import Count, Model, Prefetch, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from players.models import Player
from scores.admin.audit import views as audit
from scores.admin.boards import replays
from scores.admin.boards import views as boards
from scores.admin.boards.board_search import unmatched_patterns
from scores.admin.events import bulk
from scores.admin.events import views as events
from scores.admin.integrations import keys, webhooks
from scores.admin.jobs import imports
from scores.admin.jobs import views as jobs
from scores.admin.players import mentions, merging, unregistered
from scores.admin.players import views as players
from scores.admin.rankings import leagues, ranking, teams
from scores.admin.review import views as review
from scores.admin.shared import pickers
from scores.admin.shared.base import ConsoleAdmin, Page, url
from scores.admin.shared.template_tags import badge, board_link, job_badge, link, moment
from scores.models import ApiKey, AuditEntry, Board, Event, Job, Webhook, Window
from scores.rules.text.lists import listed

VIEW_BOARD = "scores.view_board"
REBUILD_BOARD = "scores.rebuild_board"
NAMED_PER_KEY = 3


def plain_list(request: HttpRequest, model: type[Model]) -> HttpResponse:
    return admin.site.get_model_admin(model).changelist_view(request)


PAGES: dict[type[Model], list[Page]] = {
    Board: [
        Page("", "changelist", boards.board_list, VIEW_BOARD),
        Page("choices/", "choices", pickers.boards, VIEW_BOARD),
        Page("source-choices/", "source_choices", boards.matching_sources, VIEW_BOARD),
        Page("<int:pk>/segment-choices/", "segment_choices", pickers.segments, VIEW_BOARD),
        Page("<int:pk>/team-choices/", "team_choices", partial(pickers.segments, of_teams=True), VIEW_BOARD),
        Page("<int:pk>/teams/", "teams", teams.team_ranking, VIEW_BOARD),
        Page(
            "<int:pk>/teams/export/", "teams_export", partial(ranking.export_csv, of_teams=True), VIEW_BOARD
        ),
        Page("<int:pk>/league/", "league", leagues.league, VIEW_BOARD),
        Page("add/", "add", boards.add, "scores.add_board"),
        Page("<int:pk>/change/", "change", boards.change, VIEW_BOARD),
        Page("<int:pk>/end/", "end", boards.end_season, "scores.change_board"),
        Page("<int:pk>/delete/", "delete", boards.delete, "scores.delete_board"),
        Page("<int:pk>/ranking/", "ranking", ranking.ranking, VIEW_BOARD),
        Page("<int:pk>/export/", "export", ranking.export_csv, VIEW_BOARD),
        Page("<int:pk>/windows/", "windows", ranking.window_list, VIEW_BOARD),
        Page("<int:pk>/correct/", "correct", bulk.choose, "scores.correct_event"),
        Page("<int:pk>/import/", "import", imports.upload, "scores.import_event"),
        Page("imports/<int:pk>/abandon/", "abandon", imports.abandon, "scores.import_event"),
        Page("imports/<int:pk>/undo/", "undo_import", imports.undo, "scores.import_event"),
        Page("<int:pk>/verify/", "verify", partial(boards.start_job, kind=Job.Kind.VERIFY), REBUILD_BOARD),
        Page("<int:pk>/rebuild/", "rebuild", partial(boards.start_job, kind=Job.Kind.REBUILD), REBUILD_BOARD),
    ],
    Player: [
        Page("", "changelist", players.player_list, "players.view_player"),
        Page("by-id/", "by_id", players.by_user_id, "players.view_player"),
        Page("by-id/export/", "export_unregistered", unregistered.export, "players.export_player"),
        Page("by-id/erase/", "erase_unregistered", unregistered.erase, "players.erase_player"),
        Page("<int:pk>/change/", "change", players.player_page, "players.view_player"),
        Page("<int:pk>/profile/", "profile", players.edit_profile, "players.change_player"),
        Page("<int:pk>/ban/", "ban", players.ban, "players.ban_player"),
        Page("<int:pk>/lift-ban/", "lift_ban", players.lift_ban, "players.ban_player"),
        Page("<int:pk>/export/", "export", players.export, "players.export_player"),
        Page("<int:pk>/erase/", "erase", players.erase, "players.erase_player"),
        Page("<int:pk>/merge/", "merge", merging.merge, "players.merge_player"),
        Page("<int:pk>/mentions/", "mentions", mentions.review, "players.erase_player"),
    ],
    Event: [
        Page("", "changelist", events.event_list, "scores.view_event"),
        Page("<int:pk>/change/", "change", events.event_page, "scores.view_event"),
        Page("refused/", "refused", events.refused_list, "scores.view_event"),
        Page("correct/", "correct", events.correct, "scores.correct_event"),
        Page("corrections/", "corrections", bulk.correction_list, "scores.view_event"),
        Page("corrections/<int:pk>/undo/", "undo", bulk.preview_undo, "scores.correct_event"),
        Page("set-aside/<int:pk>/dismiss/", "dismiss", review.dismiss, "scores.correct_event"),
    ],
    Window: [
        Page("", "changelist", review.queue, VIEW_BOARD),
        Page("<int:pk>/change/", "change", review.window_page, VIEW_BOARD),
        Page("<int:pk>/compare/", "compare", review.compare, VIEW_BOARD),
        Page("<int:pk>/preview/", "preview", review.start_preview, "scores.publish_window"),
        Page("<int:pk>/publish/", "publish", review.publish, "scores.publish_window"),
    ],
    ApiKey: [
        Page("", "changelist", partial(plain_list, model=ApiKey), "scores.view_apikey"),
        Page("add/", "add", keys.add, "scores.add_apikey"),
        Page("<int:pk>/revoke/", "revoke", keys.revoke, "scores.revoke_apikey"),
    ],
    Webhook: [
        Page("", "changelist", webhooks.webhook_list, "scores.view_webhook"),
        Page("add/", "add", webhooks.add, "scores.add_webhook"),
        Page("<slug:pk>/change/", "change", webhooks.webhook_page, "scores.view_webhook"),
        Page("<slug:pk>/test/", "test", webhooks.send_test, "scores.change_webhook"),
        Page("<slug:pk>/resume/", "resume", webhooks.resume, "scores.change_webhook"),
        Page("<slug:pk>/replay/", "replay", webhooks.replay, "scores.change_webhook"),
        Page("<slug:pk>/delete/", "delete", webhooks.delete, "scores.delete_webhook"),
    ],
    Job: [
        Page("<int:pk>/replay/", "replay", replays.confirm, "scores.change_board"),
        Page("", "changelist", partial(plain_list, model=Job), "scores.view_job"),
        Page("<int:pk>/change/", "change", jobs.job_page, VIEW_BOARD),
        Page("<int:pk>/correct/", "correct", bulk.confirm, "scores.correct_event"),
        Page("<int:pk>/cancel/", "cancel", jobs.cancel, VIEW_BOARD),
        Page("<int:pk>/import/", "import", imports.confirm_import, "scores.import_event"),
    ],
    AuditEntry: [Page("", "changelist", audit.audit_log, "scores.view_auditentry")],
}


class ApiKeyAdmin(ConsoleAdmin):
    list_display = ["name", "hint", "scope", "covers", "created", "status"]
    search_fields = ["name", "hint"]
    ordering = ["revoked_at", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[ApiKey]:
        first = Prefetch("boards", Board.objects.only("slug")[:NAMED_PER_KEY], to_attr="first_boards")
        count = Count("boards", filter=Q(boards__deleted_at=None))
        return super().get_queryset(request).annotate(board_count=count).prefetch_related(first)

    def get_list_display(self, request: HttpRequest) -> list[str]:
        return [*self.list_display, *["revoke"] * request.user.has_perm("scores.revoke_apikey")]

    def covers(self, key: Any) -> str:
        if key.all_boards:
            return "every board"
        patterns = [f"{prefix}*" for prefix in key.prefixes]
        names = [*patterns, *(board.slug for board in key.first_boards)][:NAMED_PER_KEY]
        text = ", ".join(names) or "no board"
        if more := len(patterns) + key.board_count - len(names):
            address = url("scores_board_changelist", key=key.pk)
            text = format_html('{} and <a class="link" href="{}">{} more</a>', text, address, f"{more:,}")
        if not key.revoked_at and (unmatched := unmatched_patterns(patterns)):
            text = format_html("{} (no board matches {} yet)", text, listed(unmatched, NAMED_PER_KEY))
        return text

    def created(self, key: ApiKey) -> str:
        return moment(key.created_at)

    def status(self, key: ApiKey) -> str:
        return badge("Revoked", "bad") if key.revoked_at else badge("Active", "good")

    @admin.display(description="")
    def revoke(self, key: ApiKey) -> str:
        return "" if key.revoked_at else link("Revoke", "scores_apikey_revoke", key.pk)


class JobAdmin(ConsoleAdmin):
    list_display = ["job", "on_board", "status", "actor", "started"]
    list_select_related = ["board"]
    search_fields = ["board__slug", "board__name", "actor"]
    ordering = ["-pk"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return super().get_queryset(request).defer("sample")

    def job(self, job: Job) -> str:
        return link(job, "scores_job_change", job.pk)

    @admin.display(description="Board")
    def on_board(self, job: Job) -> str:
        return board_link(job.board)

    def started(self, job: Job) -> str:
        return moment(job.created_at)

    def status(self, job: Job) -> str:
        return job_badge(job)


PLAIN_LISTS: dict[type[Model], type[ConsoleAdmin]] = {ApiKey: ApiKeyAdmin, Job: JobAdmin}
for model, pages in PAGES.items():
    admin.site.register(model, PLAIN_LISTS.get(model, ConsoleAdmin), pages=pages)
