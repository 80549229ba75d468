from django.apps import AppConfig
from django.db.models.signals import post_migrate


class ScoresConfig(AppConfig):
    name = "scores"

    def ready(self) -> None:
        from scores import checks  # noqa: F401
        from scores.actions.accounts import account_audit, logging_out, ready_made_groups  # noqa: F401
        from scores.actions.sync import receivers  # noqa: F401

        post_migrate.connect(ready_made_groups.create_groups, sender=self)
