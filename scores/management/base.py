from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from rich.console import Console
from rich.progress import Progress as ProgressDisplay

from leaderboard_site.stores import sql
from leaderboard_site.stores.breaker import Unavailable
from scores.actions.progress import Progress
from scores.rules.refusals import Refusal

ACTOR = "command line"


class ServiceCommand(BaseCommand):
    """Reports a refusal or an outage in one line."""

    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with sql.patient():
                if "scores_board" not in connection.introspection.table_names():
                    raise CommandError("The database has no tables yet. Run `serve` or `migrate` first.")
                return super().execute(*args, **options)
        except (Refusal, Unavailable) as failure:
            raise CommandError(failure) from failure

    @contextmanager
    def progress_bar(self, title: str) -> Iterator[Progress]:
        """On standard error, so that standard output stays fit for a pipe."""
        with ProgressDisplay(console=Console(stderr=True), redirect_stdout=False) as display:
            bar = display.add_task(title, total=1)
            yield lambda share: display.update(bar, completed=share)
            display.update(bar, completed=1)
