"""Runs each migration twice, as when it is killed after its last statement and before it is recorded.

python -m tests.upgrade.repeated_migration
"""

import os

import django
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class Twice(MigrationExecutor):
    def apply_migration(self, state, migration, *args, **kwargs):
        print(migration)
        with connection.schema_editor(atomic=migration.atomic) as editor:
            migration.apply(state.clone(), editor)
        return super().apply_migration(state, migration, *args, **kwargs)


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "leaderboard_site.settings"
    django.setup()
    executor = Twice(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())
