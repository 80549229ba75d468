from typing import Any

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db.models.signals import post_save
from django.dispatch import receiver


def log_out_everywhere(user: User) -> None:
    """For good. A session that is only refused at its next request works again once the cause is gone."""
    stored = Session.objects.iterator()
    theirs = [each.pk for each in stored if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


@receiver(post_save, sender=User)
def _after_saving(instance: User, created: bool, **_: Any) -> None:
    if not (created or (instance.is_active and instance.is_staff)):
        log_out_everywhere(instance)
