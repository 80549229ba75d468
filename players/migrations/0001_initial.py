from django.db import migrations, models

import leaderboard_site.stores.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Player",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "user_id",
                    leaderboard_site.stores.fields.ExactCharField(
                        max_length=64, unique=True, verbose_name="user id"
                    ),
                ),
                (
                    "name",
                    leaderboard_site.stores.fields.FoldedCharField(db_index=True, max_length=128, null=True),
                ),
                ("avatar", models.URLField(max_length=512, null=True)),
                ("name_set_at", models.BigIntegerField(db_default=0, editable=False)),
                ("avatar_set_at", models.BigIntegerField(db_default=0, editable=False)),
                ("banned", models.BooleanField(db_default=False, db_index=True, default=False)),
                ("erased", models.BooleanField(db_default=False, default=False)),
            ],
            options={
                "permissions": [
                    ("ban_player", "Can ban players and lift bans"),
                    ("export_player", "Can export all that is held on a player"),
                    ("erase_player", "Can erase players"),
                ],
                "default_permissions": ["change", "view"],
            },
        ),
        migrations.CreateModel(
            name="StaleProfile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("user_id", leaderboard_site.stores.fields.ExactCharField(db_index=True, max_length=64)),
                ("changed_at", models.BigIntegerField()),
            ],
            options={
                "default_permissions": (),
            },
        ),
    ]
