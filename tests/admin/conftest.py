import pytest
from django.contrib.auth.models import Group, Permission, User
from django.test import Client

from tests.admin.support import LAST_YEAR, Staff


@pytest.fixture
def staff(api):
    """`staff("Viewers")` or `staff(permissions=[...])` is a logged-in client; `staff()` a superuser's."""

    def staff(group=None, permissions=None):
        user = User.objects.create(
            username=f"staff{User.objects.count()}",
            is_staff=True,
            is_superuser=group is None and permissions is None,
        )
        user.groups.set(Group.objects.filter(name=group))
        user.user_permissions.set(Permission.objects.filter(codename__in=permissions or []))
        client = Staff()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return staff


@pytest.fixture
def admin(staff):
    return staff()


@pytest.fixture
def stranger(api):
    return Client(SERVER_NAME="localhost")


@pytest.fixture
def published(api, work):
    """Version 1 of a past month of `main`: ann 30, bob 20, cat 10."""
    from scores.models import Window

    for user_id, points in (("ann", 30), ("bob", 20), ("cat", 10)):
        api.submit(user_id, points, event_id=f"{user_id}-1", occurred_at=LAST_YEAR).expect(201)
    work()
    return Window.objects.get(version=1)
