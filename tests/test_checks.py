import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from django.db import connection, connections
from django.urls import reverse

from leaderboard_site.serve import database
from leaderboard_site.serve.errors import CannotServe

VERSIONS = {
    "MySQL": [(8, 0, 16), (8, 0, 17)],
    "MariaDB": [(10, 5, 29), (10, 6, 0)],
    "SQLite": [(3, 34, 1), (3, 35, 0)],
}


@pytest.mark.django_db
def test_a_database_that_is_too_old_is_refused_by_name(monkeypatch):
    backend = type(connections["default"])
    too_old, oldest = VERSIONS[connection.display_name]
    monkeypatch.setattr(backend, "get_database_version", lambda _: oldest)
    database.require_migrated()

    monkeypatch.setattr(backend, "get_database_version", lambda _: too_old)
    refusal = f"{connection.display_name} {'.'.join(map(str, too_old))} is too old"
    for start in (database.migrate, database.require_migrated):
        with pytest.raises(CannotServe, match=refusal):
            start()
    with pytest.raises(SystemCheckError, match=refusal):
        call_command("migrate", skip_checks=False)


def test_the_console_passes_the_admins_checks():
    assert reverse("admin:scores_board_changelist")  # which loads it
    call_command("check", "--tag", "admin", "--fail-level", "WARNING")
