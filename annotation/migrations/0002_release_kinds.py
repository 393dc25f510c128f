import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0001_initial"),
        ("crowd", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PackedEntries",
            fields=[
                (
                    "release",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="annotation.release",
                    ),
                ),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="sentence",
            name="sentence_once",
        ),
        migrations.AddField(
            model_name="entry",
            name="origin",
            field=models.TextField(db_default="", help_text="Its source, if it was not made here."),
        ),
        migrations.AddField(
            model_name="entry",
            name="votes_decrease",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="votes_increase",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="votes_no_change",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="votes_not_applicable",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="release",
            name="agreement",
            field=models.JSONField(
                default=dict, help_text="Krippendorff's alpha, `overall` and by `features`."
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="card",
            field=models.JSONField(
                help_text="The data card of the bundle that it was imported from.", null=True
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="creators",
            field=models.TextField(blank=True, help_text="One a line."),
        ),
        migrations.AddField(
            model_name="release",
            name="digest",
            field=models.CharField(
                blank=True, help_text="Tells whether a dictionary is here already.", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="kind",
            field=models.CharField(
                choices=[("crowd", "Crowd"), ("imported", "Imported"), ("lexicon", "Starter lexicon")],
                default="crowd",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="release",
            name="licence",
            field=models.CharField(blank=True, help_text="Its SPDX identifier.", max_length=100),
        ),
        migrations.AddField(
            model_name="release",
            name="model_labelled",
            field=models.BooleanField(default=False, help_text="A language model gave some or all values."),
        ),
        migrations.AddField(
            model_name="release",
            name="notes",
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name="release",
            name="title",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="sentence",
            name="release",
            field=models.ForeignKey(
                db_index=False,
                help_text="The release that brought it.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="annotation.release",
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="answers",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="entry",
            name="difficulty",
            field=models.FloatField(null=True),
        ),
        migrations.AlterField(
            model_name="release",
            name="campaigns",
            field=models.JSONField(
                default=dict, help_text="Each campaign's name, and its `changes` when it was read."
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="converged",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="release",
            name="iterations",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="release",
            name="method",
            field=models.CharField(
                blank=True,
                choices=[
                    ("glad", "GLAD, as in the paper"),
                    ("calibrated", "Calibrated: the most honest probabilities"),
                    ("dawid-skene", "Dawid-Skene"),
                    ("majority", "Majority vote"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="parameters",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="release",
            name="worker_count",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(fields=["release", "feature", "likeliest"], name="entry_by_effect"),
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(
                condition=models.Q(("release__isnull", False)), fields=["release"], name="sentence_by_release"
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.UniqueConstraint(
                condition=models.Q(("number__isnull", False), models.Q(("digest", ""), _negated=True)),
                fields=("digest",),
                name="dictionary_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "crowd"), ("model_labelled", False)),
                    ("kind", "imported"),
                    models.Q(("kind", "lexicon"), ("model_labelled", True)),
                    _connector="OR",
                ),
                name="release_marked_as_its_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="release",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "lexicon"), ("number", 0)),
                    models.Q(models.Q(("kind", "lexicon"), _negated=True), ("number__gt", 0)),
                    _connector="OR",
                ),
                name="lexicon_has_its_own_number",
            ),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(
                condition=models.Q(("release", None), ("superseded", False)),
                fields=("text",),
                name="sentence_once",
            ),
        ),
    ]
