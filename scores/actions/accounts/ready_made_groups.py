from typing import Any

from django.contrib.auth.models import Group, Permission, User

VIEWING = ["view_board", "view_player", "view_event", "view_job", "view_auditentry"]
GROUPS = {
    "Viewers": VIEWING,
    "Moderators": [
        *VIEWING,
        "correct_event",
        "ban_player",
        "change_player",
        "export_player",
        "publish_window",
    ],
}


def create_groups(using: str, **_: Any) -> None:
    """After migrating. Once there are staff, the groups are theirs to change, rename or delete."""
    if User.objects.using(using).exists():
        return
    permissions = Permission.objects.using(using).filter(content_type__app_label__in=["players", "scores"])
    for name, codenames in GROUPS.items():
        group, created = Group.objects.using(using).get_or_create(name=name)
        if created:
            group.permissions.set(permissions.filter(codename__in=codenames))
