import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scores", "0027_combined_boards"),
    ]

    operations = [
        migrations.AddField(
            model_name="refusedevent",
            name="had_key",
            field=models.BooleanField(db_default=True, db_index=True, help_text="One that works."),
        ),
        migrations.AddField(
            model_name="refusedevent",
            name="slug",
            field=models.CharField(help_text="As sent, if no board has it.", max_length=64, null=True),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="action",
            field=models.CharField(
                choices=[
                    ("revoke", "Revoke"),
                    ("restore", "Restore"),
                    ("confirm", "Confirm"),
                    ("correct_in_bulk", "Correct In Bulk"),
                    ("undo", "Undo"),
                    ("ban", "Ban"),
                    ("lift_ban", "Lift Ban"),
                    ("erase", "Erase"),
                    ("erase_refused", "Erase refused events"),
                    ("merge", "Merge"),
                    ("redact", "Redact"),
                    ("change_profile", "Change Profile"),
                    ("dismiss", "Dismiss"),
                    ("request_publish", "Request Publish"),
                    ("publish", "Publish"),
                    ("import", "Import"),
                    ("abandon_import", "Abandon Import"),
                    ("prune", "Prune"),
                    ("rebuild", "Rebuild"),
                    ("create_board", "Create Board"),
                    ("change_board", "Change Board"),
                    ("request_replay", "Request Replay"),
                    ("replay", "Replay"),
                    ("delete_board", "Delete Board"),
                    ("create_key", "Create Key"),
                    ("revoke_key", "Revoke Key"),
                    ("create_webhook", "Create Webhook"),
                    ("delete_webhook", "Delete Webhook"),
                    ("resume_webhook", "Resume Webhook"),
                    ("replay_webhook", "Replay Webhook"),
                    ("verify", "Verify"),
                    ("create_account", "Create Account"),
                    ("change_account", "Change Account"),
                    ("delete_account", "Delete Account"),
                    ("set_password", "Set Password"),
                    ("lock_out", "Lock Out"),
                    ("lift_lock_out", "Lift Lock Out"),
                    ("change_group", "Change Group"),
                    ("log_in", "Log In"),
                    ("refuse_log_in", "Refuse Log In"),
                    ("set_up_factor", "Set up second factor"),
                    ("remove_factor", "Remove second factor"),
                    ("require_factor", "Require second factor"),
                    ("use_recovery", "Use recovery code"),
                    ("renew_recovery", "Renew recovery codes"),
                ],
                db_index=True,
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="refusedevent",
            name="board",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="scores.board",
            ),
        ),
    ]
