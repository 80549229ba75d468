import secrets
from typing import ClassVar, get_args

import msgspec
from django.db import models

from scores.rules import limits
from scores.rules.board_settings import BoardSettings
from scores.rules.boards import BoardRules, Corrections, Operator, Order, Ties
from scores.rules.times import to_micros


def new_uid() -> str:
    return secrets.token_hex(8)


def _choices(literal: object) -> list[tuple[str, str]]:
    return [(value, value) for value in get_args(literal)]


class ExistingBoards(models.Manager["Board"]):
    def get_queryset(self) -> models.QuerySet["Board"]:
        return super().get_queryset().filter(deleted_at=None)


class Board(models.Model):
    """Changed only by `actions.boards`. `rules.board_settings` describes and checks the fields."""

    uid = models.CharField(max_length=16, unique=True, default=new_uid, editable=False)
    slug = models.CharField(max_length=limits.SLUG_LENGTH, unique=True)
    name = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    operator = models.CharField(max_length=8, choices=_choices(Operator), default="sum")
    order = models.CharField(max_length=4, choices=_choices(Order), default="desc")
    ties = models.CharField(max_length=8, choices=_choices(Ties), default="shared")
    periods = models.JSONField()
    timezone = models.CharField(max_length=64, default="UTC")
    segments = models.JSONField(default=list, blank=True)
    starts_at = models.DateTimeField(null=True, blank=True)
    ends_at = models.DateTimeField(null=True, blank=True)
    grace_seconds = models.PositiveIntegerField(default=120)
    corrections = models.CharField(max_length=10, choices=_choices(Corrections), default="review")
    min_points = models.BigIntegerField(null=True, blank=True)
    max_points = models.BigIntegerField(null=True, blank=True)
    public = models.BooleanField(default=False)
    partitions = models.PositiveSmallIntegerField(default=1)
    created_at = models.DateTimeField(auto_now_add=True)
    deleted_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[ExistingBoards] = ExistingBoards()
    including_deleted: ClassVar[models.Manager["Board"]] = models.Manager()

    class Meta:
        ordering = ["slug"]
        permissions = [("rebuild_board", "Can verify and rebuild boards")]

    def __str__(self) -> str:
        return self.name

    @property
    def rules(self) -> BoardRules:
        values = {field: getattr(self, field) for field in ("id", "uid", *BoardSettings.model_fields)}
        for field in ("starts_at", "ends_at"):
            values[field] = values[field] and to_micros(values[field])
        return msgspec.convert(values, BoardRules)


class Catalog(models.Model):
    """One row. Every change to a board or key locks it and raises its revision."""

    revision = models.BigIntegerField(default=0)
    had_main_board = models.BooleanField(default=False, help_text="Once deleted, it is not made again.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"revision {self.revision}"
