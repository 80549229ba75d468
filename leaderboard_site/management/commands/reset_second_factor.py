from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from scores.admin.sign_in import second_factor


class Command(BaseCommand):
    help = "Remove the authenticator app and recovery codes of a staff account, and log it out everywhere."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **_: Any) -> None:
        user = User.objects.filter(username=username).first()
        if user is None:
            raise CommandError(f"There is no account {username}.")
        if not second_factor.app_of(user):
            raise CommandError(f"{username} has no second factor.")
        second_factor.remove(user)
        self.stdout.write(f"Reset the second factor of {username}.")
