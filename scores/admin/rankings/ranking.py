"""Browse a board, live or past."""

import re
from bisect import bisect_left
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.utils.http import content_disposition_header

from players.models import Player
from scores.actions.publishing import standings_export
from scores.admin.players.player_search import LAST_SEARCH_PAGE, find_players, has_in_name
from scores.admin.rankings.scope import as_query, noting_failure, selection_of, window_context
from scores.admin.shared import charts
from scores.admin.shared.base import board_crumbs, number, page_number, show, url
from scores.ledger import search, seat_requests
from scores.ledger.combining import sources
from scores.models import Board
from scores.queries.history import unfinished_imports
from scores.queries.ranks import rankings, results
from scores.queries.ranks.rankings import Selection
from scores.queries.versions import windows
from scores.rules import limits
from scores.rules.api.refusals import Code, Refusal
from scores.rules.api.replies import PlayerScore
from scores.rules.scoring.score_text import score_text

PAGE_SIZE = 25
NEIGHBOURS = 5
CANDIDATES = 200
BUCKETS = 24


def ranking(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    selection = selection_of(request, board)
    context = window_context("ranking", board, selection)
    context["top_url"] = url("scores_board_ranking", pk, **as_query(selection))
    context["dependants"] = sources.dependants_of(pk)
    with noting_failure(context):
        context |= _rows(request, selection)
        context["rules"] = rankings.rules_of(selection.board, context["head"])
        shown = selection._replace(version=context["head"].version)
        context["export_url"] = url("scores_board_export", pk, **as_query(shown))
        if selection.board.sources and (found := context.get("found")):
            context["results"] = results.shown(selection.board, found, found.user_id)
        if selection.board.sources and context["head"].status == "closed":
            context["awaited_source"] = sources.unpublished(selection.board, context["head"].window).first()
        context["chart"] = _histogram(selection, context.get("found"))
    return show(request, "ranking", board.name, board_crumbs(), **context)


def export_csv(request: HttpRequest, pk: int, of_teams: bool = False) -> HttpResponseBase:
    """Version 0 asks for the live ranking, and no version for whichever is the newest."""
    selection = selection_of(request, get_object_or_404(Board, pk=pk))
    try:
        version = rankings.page(selection, limit=1).version
        if version and number(request.GET.get("version")) == 0:
            messages.warning(request, f"Nothing was exported: version {version} was published meanwhile.")
            page = "scores_board_teams" if of_teams else "scores_board_ranking"
            return redirect(url(page, pk, **as_query(selection)))
        selection = selection._replace(version=version)
        lines = (standings_export.teams_csv if of_teams else standings_export.standings_csv)(selection)
    except Refusal as refusal:
        raise Http404 from refusal
    headers = {"Content-Disposition": content_disposition_header(True, _file_name(selection, of_teams))}
    return StreamingHttpResponse(lines, content_type="text/csv; charset=utf-8", headers=headers)


def window_list(request: HttpRequest, pk: int) -> HttpResponse:
    board = get_object_or_404(Board, pk=pk)
    try:
        page = windows.page(board.rules, request.GET.get("period") or None, 50, request.GET.get("cursor"))
    except Refusal as refusal:
        raise Http404 from refusal
    rows = board.windows.filter(key__in=[item.window for item in page.items])
    by_key = {row.key: row for row in rows}
    listed = [(by_key[item.window], item.status) for item in page.items]
    unfinished = unfinished_imports.of_board(pk)
    context = {
        "board": board,
        "windows": listed,
        "next_cursor": page.next_cursor,
        "unfinished": unfinished,
        "unseated": {row.pk for row in rows if seat_requests.awaited_by(row)},
        "waiting": unfinished_imports.waiting_ids(unfinished),
    }
    return show(request, "windows", "Windows", board_crumbs(board), **context)


def _file_name(selection: Selection, of_teams: bool) -> str:
    """A segment or a team is anyone's text, of which a file system gets only the letters and digits."""
    part = "teams" if of_teams else f"team-{selection.team}" if selection.team else selection.segment or ""
    edition = f"v{selection.version}" if selection.version else "provisional"
    words = [
        selection.board.slug,
        selection.window.replace(":", ""),
        re.sub(r"[^\w-]+", "_", part)[:40],
        edition,
    ]
    return f"{'-'.join(filter(None, words))}.csv"


def _rows(request: HttpRequest, selection: Selection) -> dict[str, Any]:
    if user_id := request.GET.get("player"):
        return _player(selection, user_id[: limits.USER_ID_LENGTH])
    if text := request.GET.get("q", "").strip():
        return _find(selection, text[: limits.NAME_LENGTH], min(page_number(request), LAST_SEARCH_PAGE))
    if rank := number(request.GET.get("rank")):
        return _jump(selection, rank)
    if cursor := request.GET.get("cursor"):
        return _page(selection, None, cursor)
    return _page(selection, min(number(request.GET.get("offset")) or 0, _deepest(selection)))


def _deepest(selection: Selection) -> int:
    return limits.PARTITIONED_OFFSET if selection.board.partitions > 1 else 2**31


def _page(selection: Selection, offset: int | None, cursor: str | None = None) -> dict[str, Any]:
    head = rankings.page(selection, PAGE_SIZE, offset or 0, cursor)

    def link(**place: Any) -> str:
        same_version = selection._replace(version=head.version or None)
        return url("scores_board_ranking", selection.board.id, **as_query(same_version), **place)

    page = {"head": head, "rows": head.items, "offset": offset, "deep": offset != 0}
    if offset:
        page["previous_url"] = link(offset=max(offset - PAGE_SIZE, 0))
    if head.next_cursor:
        by_offset = offset is not None and offset + PAGE_SIZE <= _deepest(selection)
        page["next_url"] = (
            link(offset=(offset or 0) + PAGE_SIZE) if by_offset else link(cursor=head.next_cursor)
        )
    return page


def _jump(selection: Selection, rank: int) -> dict[str, Any]:
    offset = _offset_of_rank(selection, rank)
    if offset > (deepest := _deepest(selection)):
        note = (
            f"On a partitioned board, jumps reach as far as rank {deepest:,}."
            " To go deeper, find a player or page on from here."
        )
        return _page(selection, deepest - 1) | {"note": note}
    page = _page(selection, offset)
    page["marked_rank"] = rank
    if page["rows"] and (there := page["rows"][0].rank) != rank:
        past_the_end = offset < rank - 1 or selection.board.ties == "dense"
        why = "The last rank is" if past_the_end else "A tie takes that place, at rank"
        page |= {"note": f"Nobody has rank {rank:,}. {why} {there:,}.", "marked_rank": there}
    return page


def _offset_of_rank(selection: Selection, rank: int) -> int:
    """Of the first row with this rank; of the row in that place if a tie skips it; else of the last."""
    head = rankings.page(selection, limit=1)
    same_version, offset = selection._replace(version=head.version or None), rank - 1

    def rank_at(offset: int) -> int:
        rows = rankings.page(same_version, limit=1, offset=offset).items
        return rows[0].rank if rows else rank

    # A dense rank says nothing of how many rows precede it, so the place is found by halving.
    if selection.board.ties == "dense":
        offset = bisect_left(range(head.total), rank, key=rank_at)
    return min(offset, max(head.total - 1, 0))


def _player(selection: Selection, user_id: str) -> dict[str, Any]:
    try:
        return _among_neighbours(selection, user_id)
    except Refusal as refusal:
        if refusal.code != Code.NOT_RANKED:
            raise
        why = refusal.cause if refusal.facts.get("events") else "is not in this ranking"
        return _page(selection, 0) | {"note": f"That player {why}."}


def _find(selection: Selection, text: str, page: int) -> dict[str, Any]:
    on_board = search.has_played_on(selection.board.id)
    found = find_players(text, page * CANDIDATES + 1, on_board)[(page - 1) * CANDIDATES :]
    user_ids, has_more = [player.user_id for player in found[:CANDIDATES]], len(found) > CANDIDATES
    # The text itself is tried too, since a new player may not be in SQL yet.
    head = rankings.lookup(selection, [text, *user_ids] if page == 1 or not user_ids else user_ids)
    rows = head.items
    is_an_id = text in {row.user_id for row in rows} or Player.objects.filter(user_id=text).exists()
    by_name = [row for row in rows if row.user_id != text and has_in_name(row.name, text)]
    more_by_name = has_more and has_in_name(found[-1].name, text)
    if page == 1 and is_an_id and not (by_name or more_by_name):
        return _player(selection, text)
    if page == 1 and len(rows) == 1 and not (is_an_id or has_more):
        return _among_neighbours(selection, rows[0].user_id)
    match = pluralize(len(rows), "player matches,players match")
    note = f"{len(rows)} ranked {match}. Pick one to see their neighbours."
    if not rows:
        note = "Nobody in this ranking has that id or name."
        if (needed := selection.board.min_events) > 1:
            note += f" A player needs {needed:,} events to rank."
    if is_an_id and text not in {row.user_id for row in rows}:
        note += " The player with exactly that id is not in this ranking."
    if has_more or page > 1:
        note = f"Many of this board's players match, and {len(rows)} on this page are in this ranking."
    pages = {"page": page, "has_more": has_more and page < LAST_SEARCH_PAGE}
    return {"head": head, "rows": rows, "note": note, "candidates": True, "deep": True} | pages


def _among_neighbours(selection: Selection, user_id: str) -> dict[str, Any]:
    found = rankings.player(selection, user_id, NEIGHBOURS)
    return {"head": found, "rows": found.neighbours, "found": found, "deep": True}


def _histogram(selection: Selection, found: PlayerScore | None) -> dict[str, Any]:
    buckets = rankings.distribution(selection, BUCKETS).items
    edges = [(score_text(b.low, selection.board), score_text(b.high, selection.board)) for b in buckets]
    labels = [low if low == high else f"{low} to {high}" for low, high in edges]
    counts = [(label, bucket.players) for label, bucket in zip(labels, buckets, strict=True)]
    marked = next((at for at, b in enumerate(buckets) if found and b.low <= found.score <= b.high), None)
    ends = [edges[0][0], edges[-1][1]] if buckets else []
    return charts.bars(counts, marked) | {"ticks": ends}
