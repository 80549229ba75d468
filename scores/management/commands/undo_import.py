from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from scores.actions.moderation import import_undoing
from scores.actions.moderation.import_undoing import Import
from scores.imports.sources import checksum_of_rows
from scores.management.base import ACTOR, ServiceCommand
from scores.management.commands.abandon_import import reason
from scores.management.running_jobs import see_through
from scores.models import Window
from scores.queries.boards import catalog
from scores.rules.api.refusals import Refusal
from scores.rules.boards.board_rules import BoardRules
from scores.rules.windows.times import to_text

LISTED = 30


class Command(ServiceCommand):
    help = "Takes an import back, so that its file can be imported again. If it stops, the worker goes on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("which", metavar="FILE_OR_ID", help="the import's file, or its number")
        parser.add_argument("--reason", type=reason, default="", help="goes into the audit log")

    def handle(self, slug: str, which: str, reason: str, **options: Any) -> None:
        board = catalog.board(slug)
        number = _chosen(board, which).run.pk
        job = import_undoing.start(board, number, reason, ACTOR)
        with self.progress_bar(f"Undoing import {number}") as progress:
            see_through(job, progress)
        self.stdout.write(f"Undid import {number}. Events revoked: {job.result['changed']:,}.")
        if board.corrections != "automatic" and Window.objects.filter(board=board.id, version__gt=0).exists():
            self.stdout.write("A published window stays as it is until staff review and publish the changes.")


def _chosen(board: BoardRules, which: str) -> Import:
    """By its number, by what the file holds, or else by the file's name."""
    every, path, checksum = import_undoing.imports_of(board.id), Path(which), None
    standing = [each for each in every if not each.run.undone]
    with suppress(OSError, Refusal), path.open("rb") as file:
        checksum = checksum_of_rows(board, file, path.name)
    found = (
        [each for each in every if str(each.run.pk) == which]
        or [each for each in standing if checksum and each.run.traits.get("rows") == checksum]
        or [each for each in standing if each.filename == path.name]
    )
    if len(found) == 1:
        return found[0]
    problem = "has several imports of" if found else "has no import to undo that matches"
    lines = [f"{each.run.pk}: {each.filename} {to_text(each.run.position)}" for each in found or standing]
    advice = ["Give the number of one of these:", *lines[:LISTED]] if lines else []
    raise CommandError("\n".join([f"Board {board.slug} {problem} {which}.", *advice]))
