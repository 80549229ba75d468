import django.db.models.deletion
from django.db import migrations, models

import leaderboard_site.stores.fields
import scores.models.boards


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Board",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "uid",
                    models.CharField(
                        default=scores.models.boards.new_uid, editable=False, max_length=16, unique=True
                    ),
                ),
                ("slug", models.CharField(max_length=64, unique=True)),
                ("name", models.CharField(blank=True, max_length=128)),
                (
                    "operator",
                    models.CharField(
                        choices=[("sum", "sum"), ("best", "best"), ("latest", "latest")],
                        default="sum",
                        max_length=8,
                    ),
                ),
                (
                    "order",
                    models.CharField(
                        choices=[("desc", "desc"), ("asc", "asc")], default="desc", max_length=4
                    ),
                ),
                (
                    "ties",
                    models.CharField(
                        choices=[("shared", "shared"), ("dense", "dense"), ("first", "first")],
                        default="shared",
                        max_length=8,
                    ),
                ),
                ("periods", models.JSONField()),
                ("timezone", models.CharField(default="UTC", max_length=64)),
                ("segments", models.JSONField(blank=True, default=list)),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                ("ends_at", models.DateTimeField(blank=True, null=True)),
                ("grace_seconds", models.PositiveIntegerField(default=120)),
                (
                    "corrections",
                    models.CharField(
                        choices=[("review", "review"), ("automatic", "automatic")],
                        default="review",
                        max_length=10,
                    ),
                ),
                ("min_points", models.BigIntegerField(blank=True, null=True)),
                ("max_points", models.BigIntegerField(blank=True, null=True)),
                ("public", models.BooleanField(default=False)),
                ("partitions", models.PositiveSmallIntegerField(default=1)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("deleted_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "ordering": ["slug"],
                "permissions": [("rebuild_board", "Can verify and rebuild boards")],
            },
        ),
        migrations.CreateModel(
            name="Catalog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.BigIntegerField(default=0)),
                (
                    "had_main_board",
                    models.BooleanField(default=False, help_text="Once deleted, it is not made again."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("owner", models.CharField(max_length=64)),
                ("expires_at", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("segment", leaderboard_site.stores.fields.ExactCharField(blank=True, max_length=64)),
                ("total", models.BigIntegerField(default=0)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(null=True)),
                ("revision", models.BigIntegerField()),
                ("computed_through", models.BigIntegerField()),
                ("total", models.BigIntegerField(default=0)),
                ("published_at", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="ApiKey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", leaderboard_site.stores.fields.ExactCharField(db_index=True, max_length=100)),
                ("digest", models.CharField(editable=False, max_length=64, unique=True)),
                ("hint", models.CharField(editable=False, max_length=8, verbose_name="starts with")),
                (
                    "scope",
                    models.PositiveSmallIntegerField(choices=[(1, "read"), (2, "write"), (3, "admin")]),
                ),
                ("all_boards", models.BooleanField(default=True, editable=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revoked_at", models.DateTimeField(editable=False, null=True)),
                ("boards", models.ManyToManyField(blank=True, related_name="keys", to="scores.board")),
            ],
            options={
                "verbose_name": "API key",
                "permissions": [("revoke_apikey", "Can revoke API keys")],
                "default_permissions": ["add", "view"],
            },
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                ("tag", models.CharField(max_length=24, primary_key=True, serialize=False)),
                (
                    "epoch",
                    models.PositiveIntegerField(default=0, help_text="Grows with each rebuild from nothing."),
                ),
                (
                    "position",
                    models.BigIntegerField(default=0, help_text="Of the last journal entry persisted."),
                ),
                ("token", models.BigIntegerField(default=0, help_text="Of the last repair that Redis took.")),
                (
                    "ledger_behind",
                    models.BooleanField(default=False, help_text="Redis holds what the ledger has lost."),
                ),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checkpoints",
                        to="scores.board",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("partition", models.PositiveSmallIntegerField()),
                ("digest", leaderboard_site.stores.fields.ExactCharField(max_length=24)),
                (
                    "event_id",
                    leaderboard_site.stores.fields.ExactCharField(
                        max_length=128, null=True, verbose_name="event id"
                    ),
                ),
                ("position", models.BigIntegerField()),
                ("points", models.BigIntegerField()),
                ("segment", leaderboard_site.stores.fields.ExactCharField(blank=True, max_length=64)),
                ("occurred_at", models.BigIntegerField()),
                ("received_at", models.BigIntegerField()),
                (
                    "state",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "counted"), (1, "unverified"), (2, "revoked")]
                    ),
                ),
                ("verified", models.BooleanField(help_text="As it was sent.")),
                ("confirmed", models.BooleanField(db_default=False)),
                ("name", models.CharField(max_length=128, null=True)),
                ("proof_ref", leaderboard_site.stores.fields.ExactCharField(max_length=256, null=True)),
                ("metadata", models.TextField(help_text="JSON", null=True)),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="scores.board",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="events",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "permissions": [
                    ("correct_event", "Can revoke, restore and confirm events"),
                    ("import_event", "Can import events from a file"),
                ],
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("actor", models.CharField(max_length=200)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("revoke", "Revoke"),
                            ("restore", "Restore"),
                            ("confirm", "Confirm"),
                            ("ban", "Ban"),
                            ("lift_ban", "Lift Ban"),
                            ("erase", "Erase"),
                            ("change_profile", "Change Profile"),
                            ("dismiss", "Dismiss"),
                            ("request_publish", "Request Publish"),
                            ("publish", "Publish"),
                            ("import", "Import"),
                            ("rebuild", "Rebuild"),
                            ("create_board", "Create Board"),
                            ("change_board", "Change Board"),
                            ("delete_board", "Delete Board"),
                            ("create_key", "Create Key"),
                            ("revoke_key", "Revoke Key"),
                        ],
                        db_index=True,
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                ("details", models.JSONField(default=dict, help_text="Never a player's id or name.")),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="audit",
                        to="players.player",
                    ),
                ),
                (
                    "board",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="audit",
                        to="scores.board",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="audit",
                        to="scores.event",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "audit log",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("verify", "Verify"),
                            ("rebuild", "Rebuild"),
                            ("check_file", "Check a file"),
                            ("import", "Import"),
                            ("preview", "Preview a version"),
                            ("compare", "Compare versions"),
                        ],
                        max_length=10,
                    ),
                ),
                ("actor", models.CharField(max_length=200, verbose_name="started by")),
                ("options", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("uploading", "Uploading"),
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("checked", "Needs confirming"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("progress", models.FloatField(default=0, help_text="From 0 to 1.")),
                ("result", models.JSONField(default=dict, help_text="Never a player's id or name.")),
                ("filename", models.CharField(blank=True, max_length=255)),
                ("sample", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                (
                    "created_at",
                    models.DateTimeField(auto_now_add=True, db_index=True, verbose_name="started"),
                ),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="jobs", to="scores.board"
                    ),
                ),
            ],
            options={
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="RepairMark",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("partition", models.PositiveSmallIntegerField()),
                ("user_id", leaderboard_site.stores.fields.ExactCharField(db_index=True, max_length=64)),
                (
                    "digest",
                    leaderboard_site.stores.fields.ExactCharField(
                        help_text="A recent event that Redis has not seen.", max_length=24, null=True
                    ),
                ),
                (
                    "board",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="marks",
                        to="scores.board",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SetAside",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.BigIntegerField()),
                (
                    "cause",
                    models.CharField(
                        choices=[("conflict", "Conflict"), ("unreadable", "Unreadable")], max_length=10
                    ),
                ),
                ("detail", models.TextField()),
                (
                    "user_id",
                    leaderboard_site.stores.fields.ExactCharField(blank=True, db_index=True, max_length=64),
                ),
                ("digest", leaderboard_site.stores.fields.ExactCharField(blank=True, max_length=24)),
                ("content", models.TextField(help_text="The entry, as JSON if it could be read.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("dismissed_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="set_aside",
                        to="scores.board",
                    ),
                ),
            ],
            options={
                "verbose_name": "event set aside",
                "verbose_name_plural": "events set aside",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "ranking", "place", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("place", models.PositiveIntegerField(help_text="Rows before this one, in board order.")),
                ("score", models.BigIntegerField()),
                ("rank", models.PositiveIntegerField()),
                ("ahead", models.PositiveIntegerField(help_text="Players strictly ahead.")),
                (
                    "player",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="standings",
                        to="players.player",
                    ),
                ),
                (
                    "ranking",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="standings",
                        to="scores.ranking",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="UploadPiece",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("content", models.BinaryField()),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pieces", to="scores.job"
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="ranking",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="rankings", to="scores.version"
            ),
        ),
        migrations.CreateModel(
            name="Window",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", leaderboard_site.stores.fields.ExactCharField(max_length=20, verbose_name="window")),
                ("period", models.CharField(max_length=8)),
                ("start", models.BigIntegerField()),
                ("end", models.BigIntegerField()),
                (
                    "live",
                    models.BooleanField(
                        db_default=True, db_index=True, help_text="Redis still holds its rankings."
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        db_default=0, help_text="The newest published; 0 if none is."
                    ),
                ),
                (
                    "revision",
                    models.BigIntegerField(default=0, help_text="Grows with each change to its events."),
                ),
                ("changed_at", models.BigIntegerField()),
                (
                    "changed",
                    models.BooleanField(
                        db_index=True, default=True, help_text="No version has this revision."
                    ),
                ),
                ("changed_since", models.BigIntegerField(help_text="The first change that no version has.")),
                (
                    "requested_revision",
                    models.BigIntegerField(help_text="Someone asked to publish up to here.", null=True),
                ),
                (
                    "rest_until",
                    models.BigIntegerField(db_default=0, help_text="No publishing unasked before then."),
                ),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="windows", to="scores.board"
                    ),
                ),
            ],
            options={
                "permissions": [("publish_window", "Can publish a new version of a window")],
                "default_permissions": (),
            },
        ),
        migrations.AddField(
            model_name="version",
            name="window",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="scores.window"
            ),
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("minute", models.BigIntegerField(db_index=True)),
                ("events", models.BigIntegerField()),
                (
                    "board",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activity",
                        to="scores.board",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("board", "minute"), name="activity_once")],
            },
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(
                fields=[
                    "board",
                    "player",
                    "position",
                    "occurred_at",
                    "points",
                    "segment",
                    "state",
                    "partition",
                ],
                name="event_by_player",
            ),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["board", "position"], name="event_by_arrival"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["board", "occurred_at"], name="event_by_time"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["proof_ref"], name="event_by_proof"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["state", "board"], name="event_by_state"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("board", "digest"), name="event_once"),
        ),
        migrations.AddIndex(
            model_name="auditentry",
            index=models.Index(fields=["event"], name="audit_by_event"),
        ),
        migrations.AddIndex(
            model_name="repairmark",
            index=models.Index(fields=["board", "partition"], name="mark_by_partition"),
        ),
        migrations.AddConstraint(
            model_name="setaside",
            constraint=models.UniqueConstraint(fields=("board", "position", "digest"), name="set_aside_once"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["ranking", "player"], name="standing_by_player"),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(fields=["ranking", "score", "place"], name="standing_by_score"),
        ),
        migrations.AddConstraint(
            model_name="ranking",
            constraint=models.UniqueConstraint(fields=("version", "segment"), name="ranking_once"),
        ),
        migrations.AddIndex(
            model_name="window",
            index=models.Index(fields=["board", "start", "key"], name="window_by_start"),
        ),
        migrations.AddConstraint(
            model_name="window",
            constraint=models.UniqueConstraint(fields=("board", "key"), name="window_once"),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(fields=("window", "number"), name="version_once"),
        ),
    ]
