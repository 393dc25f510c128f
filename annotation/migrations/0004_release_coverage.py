import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_verb_overview"),
        ("crowd", "0003_answer_sources"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeletedRelease",
            fields=[
                ("number", models.PositiveIntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="PendingRelease",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="crowd.campaign",
                    ),
                ),
                ("changes", models.BigIntegerField(help_text="The campaign's `changes` then.")),
                ("due", models.DateTimeField(help_text="Empty once the release is made.", null=True)),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="entry",
            name="entry_was_answered",
        ),
        migrations.RemoveConstraint(
            model_name="release",
            name="release_marked_as_its_kind",
        ),
        migrations.AddField(
            model_name="entry",
            name="doubted",
            field=models.BooleanField(
                db_default=False,
                help_text="It is short of the answers wanted, or its makers marked it unsure.",
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="content",
            field=models.CharField(
                blank=True, help_text="A hash of all that it was fitted to.", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="methods",
            field=models.JSONField(default=dict, help_text="The model for each campaign, by its name."),
        ),
        migrations.AddField(
            model_name="release",
            name="unfinished",
            field=models.JSONField(
                default=list, help_text="The campaigns that were still collecting answers."
            ),
        ),
        migrations.AddField(
            model_name="reliability",
            name="origin",
            field=models.TextField(
                db_default="", help_text="Their answers' source, if the release's is not it."
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="origin",
            field=models.TextField(db_default="", help_text="Its source, if the release's does not say it."),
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
                ],
                help_text="Of most entries.",
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.CheckConstraint(
                condition=models.Q(("answers__gte", 1), ("settled", True), _connector="OR"),
                name="entry_was_answered",
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("kind__in", ["crowd", "imported"]),
                    models.Q(("kind", "lexicon"), ("model_labelled", True)),
                    _connector="OR",
                ),
                name="release_marked_as_its_kind",
            ),
        ),
    ]
