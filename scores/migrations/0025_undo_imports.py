from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scores", "0024_sign_in"),
    ]

    operations = [
        migrations.AddField(
            model_name="correction",
            name="undoes_import",
            field=models.BigIntegerField(help_text="Its events then stay revoked for good.", null=True),
        ),
        migrations.AddField(
            model_name="importrun",
            name="builds_on",
            field=models.JSONField(
                default=list, help_text="The imports without which it would have differed."
            ),
        ),
        migrations.AddField(
            model_name="importrun",
            name="columns",
            field=models.JSONField(
                default=dict, help_text="The place that was chosen for each field, or null."
            ),
        ),
        migrations.AddField(
            model_name="importrun",
            name="earliest",
            field=models.BigIntegerField(db_default=0, help_text="When its oldest event occurred."),
        ),
        migrations.AddField(
            model_name="importrun",
            name="headings",
            field=models.CharField(db_default="", help_text="A digest of them.", max_length=24),
        ),
        migrations.AddField(
            model_name="importrun",
            name="received_at",
            field=models.BigIntegerField(help_text="That of all its events, and of no others.", null=True),
        ),
        migrations.AddField(
            model_name="importrun",
            name="resumes",
            field=models.BigIntegerField(help_text="The import that it went on with.", null=True),
        ),
        migrations.AddField(
            model_name="importrun",
            name="rows",
            field=models.BigIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="importrun",
            name="traits",
            field=models.JSONField(
                default=dict, help_text="The file's checksums, and its window and segment."
            ),
        ),
        migrations.AddField(
            model_name="importrun",
            name="undone",
            field=models.BooleanField(db_default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="sheets",
            field=models.JSONField(default=list),
        ),
    ]
