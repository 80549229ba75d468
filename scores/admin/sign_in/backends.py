"""Every proof goes through Django's `authenticate`, which is where django-axes counts and locks out."""

from typing import Any

from django.contrib.auth.backends import BaseBackend, ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from scores.admin.sign_in import second_factor


class SecondFactorBackend(BaseBackend):
    """Checks the code of someone who is already known. It has no `get_user`, so no session can rest on it."""

    def authenticate(self, request: HttpRequest | None, **credentials: Any) -> User | None:
        user = credentials.get("known_user")
        return user if user and second_factor.verify(user, credentials["token"]) else None


class SingleSignOnBackend(ModelBackend):
    def authenticate(self, request: HttpRequest | None, *_: Any, **credentials: Any) -> User | None:
        if "nonce" not in credentials:
            return None
        from scores.admin.sign_in.provider import Client  # slow to import, and most processes never need it

        return Client().authenticate(request, **credentials)
