import django.db.models.deletion
from django.db import migrations, models

import stores.fields


class Migration(migrations.Migration):
    dependencies = [
        ("scores", "0025_undo_imports"),
    ]

    operations = [
        migrations.AddField(
            model_name="ranking",
            name="team_reached",
            field=models.BigIntegerField(help_text="What decides between equal teams.", null=True),
        ),
        migrations.AlterField(
            model_name="change",
            name="type",
            field=models.CharField(
                choices=[
                    ("window.published", "Window Published"),
                    ("window.needs_review", "Window Needs Review"),
                    ("event.revoked", "Event Revoked"),
                    ("event.restored", "Event Restored"),
                    ("event.confirmed", "Event Confirmed"),
                    ("correction.applied", "Correction Applied"),
                    ("player.banned", "Player Banned"),
                    ("player.unbanned", "Player Unbanned"),
                    ("player.erased", "Player Erased"),
                    ("board.replayed", "Board Replayed"),
                    ("player.merged", "Player Merged"),
                    ("leaders.changed", "Leaders Changed"),
                    ("ledger.restored", "Ledger Restored"),
                ],
                max_length=20,
            ),
        ),
        migrations.CreateModel(
            name="AnnouncedLeaders",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "board", "window", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("window", stores.fields.ExactCharField(max_length=20)),
                ("start", models.BigIntegerField()),
                (
                    "rows",
                    models.JSONField(
                        help_text="Each is a rank, a player's primary key, and a score as text."
                    ),
                ),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="scores.board",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="LeaderCheck",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("due_at", models.BigIntegerField(db_index=True)),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="scores.board",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "default_permissions": (),
            },
        ),
    ]
