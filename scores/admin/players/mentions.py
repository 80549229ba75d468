"""Decide on the texts that may still name an erased player."""

from itertools import chain, cycle, pairwise

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from players.models import Mention, Player
from scores.actions.accounts.account_audit import actor
from scores.actions.moderation import redaction
from scores.actions.moderation.texts import FILE_NAMES, Text
from scores.admin.shared.base import posted, show, url
from scores.admin.shared.stale import Shown, fingerprint

RECORDS = {
    "AuditEntry": "the audit log",
    "Job": "a job",
    "UnfinishedImport": "an unfinished import",
    "SetAside": "an event that was set aside",
}


def review(request: HttpRequest, pk: int) -> HttpResponse:
    player, back = get_object_or_404(Player, pk=pk), url("players_player_change", pk)
    found = redaction.remaining(player)
    shown = Shown(posted(request), {"The list": fingerprint([mention.pk for mention in found])})
    if request.method == "POST" and found and not shown.is_stale:
        ticked = set(request.POST.getlist("redact"))
        chosen = [mention.pk for mention in found if "all" in request.POST or str(mention.pk) in ticked]
        redaction.settle(player, chosen, actor(request))
        messages.success(request, f"Texts redacted: {len(chosen):,} of {len(found):,}.")
        return redirect(back)
    crumbs = [("Players", url("players_player_changelist")), (player.user_id, back)]
    listed = [_described(mention, text) for mention, text in found.items()]
    return show(request, "mentions", "Mentions", crumbs, mentions=listed, shown=shown, back=back)


def _described(mention: Mention, text: Text) -> dict[str, object]:
    pieces = [text.content[start:end] for start, end in pairwise([0, *chain(*mention.spans), None])]
    kind = "A file's name" if text.path in FILE_NAMES else "A reason" if text.path == "reason" else "Text"
    kind = "A correction's condition" if text.is_condition else kind
    parts = list(zip(pieces, cycle([False, True])))
    return {"pk": mention.pk, "parts": parts, "where": f"{kind} in {RECORDS[text.model]}"}
