from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0008_verb_lists"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="entry",
            name="entry_was_answered",
        ),
        migrations.AddField(
            model_name="entry",
            name="lean",
            field=models.BooleanField(db_default=False, help_text="Other entries' answers bear on it too."),
        ),
        migrations.AddField(
            model_name="survey",
            name="audit",
            field=models.JSONField(default=dict, help_text="Its sample, its finding, and the extra effort."),
        ),
        migrations.AddField(
            model_name="survey",
            name="audit_size",
            field=models.PositiveIntegerField(default=0, help_text="Entries also asked the paper's way."),
        ),
        migrations.AlterField(
            model_name="release",
            name="method",
            field=models.CharField(
                blank=True,
                choices=[
                    ("glad", "GLAD, as in the paper"),
                    ("calibrated", "Calibrated: less overconfident than GLAD"),
                    ("dawid-skene", "Dawid-Skene"),
                    ("majority", "Majority vote"),
                    ("lean", "Lean: learns from nouns, verbs and related features"),
                ],
                help_text="Of most entries.",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="survey",
            name="method",
            field=models.CharField(
                choices=[
                    ("glad", "GLAD, as in the paper"),
                    ("calibrated", "Calibrated: less overconfident than GLAD"),
                    ("dawid-skene", "Dawid-Skene"),
                    ("majority", "Majority vote"),
                    ("lean", "Lean: learns from nouns, verbs and related features"),
                ],
                default="glad",
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("answers__gte", 1), ("settled", True), ("origin__contains", "estimate"), _connector="OR"
                ),
                name="entry_was_answered",
            ),
        ),
    ]
