from contextlib import suppress
from decimal import Decimal
from typing import Any

from django.core.management.base import CommandError, CommandParser
from msgspec import DecodeError, json

from scores.actions.history import replay
from scores.management.base import ACTOR, ServiceCommand
from scores.management.running_jobs import see_through
from scores.queries.boards import catalog, replay_trials
from scores.rules.boards.board_settings import BoardSettings
from scores.rules.scoring.score_text import score_text

SCHEMAS = BoardSettings.model_json_schema()["properties"]
_decode = json.Decoder(float_hook=Decimal).decode


class Command(ServiceCommand):
    help = "Changes a board's rules, and counts its events again under them. If it stops, the worker goes on."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--set",
            action="append",
            required=True,
            metavar="NAME=VALUE",
            help="a setting and its new value, as text or JSON: order=asc, periods=weekly,all_time",
        )
        parser.add_argument("--reason", default="", help="for the audit log")
        parser.add_argument(
            "--dry-run", action="store_true", help="only show the first rows, before and after"
        )

    def handle(self, slug: str, reason: str, dry_run: bool, **options: Any) -> None:
        settings = dict(map(_setting, options["set"]))
        job = replay.request(catalog.board(slug), settings, ACTOR, reason, dry_run=dry_run)
        with self.progress_bar(f"{'Checking' if dry_run else 'Replaying'} {slug}") as progress:
            see_through(job, progress)
        for name, (board, rows) in replay_trials.sides(job).items() if dry_run else ():
            self.stdout.write(f"{name.capitalize()}:")
            for row in rows:
                self.stdout.write(f"{row.rank:>4}  {row.user_id}  {score_text(row.score, board)}")
        self.stdout.write("Nothing was changed." if dry_run else f"Replayed {slug} under its new rules.")


def _setting(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise CommandError(f"--set takes NAME=VALUE, not {text!r}.")
    schema = SCHEMAS.get(name, {})
    kind = schema.get("anyOf", [schema])[0].get("type")
    if kind != "string" or value == "null":
        with suppress(DecodeError):
            return name, _decode(value)
    return name, [each for each in value.split(",") if each] if kind == "array" else value
