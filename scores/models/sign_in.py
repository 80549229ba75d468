from django.conf import settings
from django.db import models


class ProviderAccount(models.Model):
    """Ties a staff account to a person at the identity provider. A name or an email address never does."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="provider_account")
    subject = models.CharField(
        max_length=64, unique=True, help_text="A hash of the issuer and their id there."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.subject


class SignInPolicy(models.Model):
    """At most one row."""

    requires_second_factor = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return "sign-in policy"
