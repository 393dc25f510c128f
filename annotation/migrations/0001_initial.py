import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("crowd", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Corpus",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                (
                    "size",
                    models.PositiveIntegerField(
                        default=0, help_text="Uses of verbs and ready-made frames that it added."
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Feature",
            fields=[
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="crowd.question",
                    ),
                ),
                (
                    "group",
                    models.CharField(
                        choices=[
                            ("form", "Form"),
                            ("colour", "Colour"),
                            ("touch", "Touch"),
                            ("smell", "Smell"),
                            ("sound", "Sound"),
                            ("taste", "Taste"),
                            ("density", "Density"),
                            ("quantity", "Quantity"),
                            ("emotion", "Emotion"),
                            ("evaluation", "Evaluation"),
                            ("sensation", "Sensation"),
                            ("relation", "Relation"),
                            ("position", "Position"),
                            ("other", "Other"),
                        ],
                        max_length=20,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(null=True, unique=True)),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("glad", "GLAD, as in the paper"),
                            ("calibrated", "Calibrated: the most honest probabilities"),
                            ("dawid-skene", "Dawid-Skene"),
                            ("majority", "Majority vote"),
                        ],
                        max_length=20,
                    ),
                ),
                ("parameters", models.JSONField()),
                (
                    "campaigns",
                    models.JSONField(help_text="Each campaign's name, and its `changes` when it was read."),
                ),
                ("features", models.JSONField()),
                (
                    "gold_scores",
                    models.JSONField(default=dict, help_text="Each method on gold that its fit did not see."),
                ),
                ("simulated", models.BooleanField()),
                ("converged", models.BooleanField()),
                ("iterations", models.PositiveIntegerField()),
                ("sentence_count", models.PositiveIntegerField()),
                ("entry_count", models.PositiveIntegerField()),
                ("answer_count", models.PositiveBigIntegerField()),
                ("worker_count", models.PositiveIntegerField()),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-number"],
            },
        ),
        migrations.CreateModel(
            name="Reliability",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("answers", models.PositiveIntegerField()),
                (
                    "reliability",
                    models.FloatField(help_text="The expected share of their answers that are right."),
                ),
                ("ability", models.FloatField()),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reliabilities",
                        to="annotation.release",
                    ),
                ),
                ("worker", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="crowd.worker")),
            ],
        ),
        migrations.CreateModel(
            name="Sentence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(choices=[("en", "English"), ("ja", "日本語")], max_length=10)),
                ("text", models.TextField()),
                ("verb", models.TextField(db_index=True)),
                ("frame", models.TextField()),
                ("generated", models.BooleanField(default=False)),
                ("excluded", models.BooleanField(default=False)),
                ("superseded", models.BooleanField(default=False)),
                (
                    "corpus",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, to="annotation.corpus"
                    ),
                ),
                ("item", models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, to="crowd.item")),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Argument",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="crowd.item",
                    ),
                ),
                (
                    "case",
                    models.CharField(
                        choices=[
                            ("ga", "Subject (ガ)"),
                            ("wo", "Object (ヲ)"),
                            ("ni", "Indirect object (ニ)"),
                        ],
                        max_length=2,
                    ),
                ),
                ("word", models.TextField()),
                ("start", models.PositiveIntegerField()),
                (
                    "sentence",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arguments",
                        to="annotation.sentence",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="crowd.campaign",
                    ),
                ),
                ("cases", models.JSONField()),
                ("screening", models.BooleanField()),
                (
                    "method",
                    models.CharField(
                        choices=[
                            ("glad", "GLAD, as in the paper"),
                            ("calibrated", "Calibrated: the most honest probabilities"),
                            ("dawid-skene", "Dawid-Skene"),
                            ("majority", "Majority vote"),
                        ],
                        default="glad",
                        max_length=20,
                    ),
                ),
                ("features", models.ManyToManyField(to="annotation.feature")),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("pending", "Being screened"), ("passed", "Passed"), ("failed", "Left out")],
                        max_length=10,
                    ),
                ),
                (
                    "judge",
                    models.CharField(
                        choices=[
                            ("crowd", "by the crowd"),
                            ("admin", "by an admin"),
                            ("earlier", "in an earlier campaign"),
                            ("nobody", "without screening"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "sense",
                    models.PositiveSmallIntegerField(
                        help_text="Per cent chance that it makes sense.", null=True
                    ),
                ),
                ("synced", models.BooleanField(default=False, help_text="Its tasks agree with its verdict.")),
                (
                    "sentence",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="annotation.sentence",
                    ),
                ),
                (
                    "survey",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="annotation.survey",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Verb",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(choices=[("en", "English"), ("ja", "日本語")], max_length=10)),
                ("lemma", models.TextField()),
                ("count", models.FloatField(default=0)),
            ],
            options={
                "ordering": ["-count", "lemma"],
                "constraints": [models.UniqueConstraint(fields=("language", "lemma"), name="verb_once")],
            },
        ),
        migrations.CreateModel(
            name="Evidence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                ("frame", models.TextField(blank=True)),
                ("count", models.FloatField()),
                ("fillers", models.JSONField(help_text="Rows of annotation.language.Filler.")),
                (
                    "corpus",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="annotation.corpus"),
                ),
                (
                    "verb",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="annotation.verb"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("increase", models.FloatField()),
                ("decrease", models.FloatField()),
                ("no_change", models.FloatField()),
                ("not_applicable", models.FloatField()),
                ("likeliest", models.PositiveSmallIntegerField(help_text="Its place in CHANGES.")),
                ("answers", models.PositiveIntegerField()),
                ("difficulty", models.FloatField()),
                ("settled", models.BooleanField(help_text="An admin gave the answer.")),
                (
                    "argument",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="annotation.argument"
                    ),
                ),
                (
                    "feature",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="annotation.feature"
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="annotation.release",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("argument", "release", "feature"), name="entry_once"),
                    models.CheckConstraint(
                        condition=models.Q(("answers__gte", 1)), name="entry_was_answered"
                    ),
                ],
            },
        ),
        migrations.AddIndex(
            model_name="sentence",
            index=models.Index(fields=["text"], name="sentence_by_text"),
        ),
        migrations.AddConstraint(
            model_name="sentence",
            constraint=models.UniqueConstraint(
                condition=models.Q(("superseded", False)), fields=("text",), name="sentence_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="argument",
            constraint=models.UniqueConstraint(fields=("sentence", "case"), name="one_argument_a_case"),
        ),
        migrations.AddConstraint(
            model_name="argument",
            constraint=models.CheckConstraint(
                condition=models.Q(("case__in", ["ga", "wo", "ni"])), name="argument_case_known"
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(
                condition=models.Q(("synced", False)), fields=["survey", "id"], name="member_unsynced"
            ),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("survey", "sentence"), name="sentence_in_survey_once"),
        ),
    ]
