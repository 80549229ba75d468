from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ScoresConfig(AppConfig):
    name = "scores"

    def ready(self) -> None:
        from scores import checks  # noqa: F401
        from scores.actions.sync import receivers  # noqa: F401
        from scores.admin.accounts.groups import create_groups

        post_migrate.connect(create_groups, sender=self)
