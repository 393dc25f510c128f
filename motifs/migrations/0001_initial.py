import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Collection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Motif",
            fields=[
                ("code", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("caption", models.TextField()),
                ("notes", models.TextField(blank=True)),
                ("bibliography", models.TextField(blank=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("index", "Thompson's index"),
                            ("local", "Local motif"),
                            ("sample", "Model-written sample"),
                        ],
                        default="index",
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tale",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identifier", models.CharField(max_length=200)),
                ("title", models.CharField(blank=True, max_length=500)),
                ("language", models.CharField(blank=True, max_length=35)),
                ("source", models.CharField(blank=True, max_length=500)),
                ("sample", models.BooleanField(default=False, help_text="Model-written.")),
                ("revision", models.PositiveIntegerField(default=1, help_text="Rises when a text changes.")),
                (
                    "translated_by",
                    models.CharField(blank=True, help_text="Empty if it was supplied.", max_length=300),
                ),
                ("suggested", models.DateTimeField(null=True)),
                ("method", models.CharField(blank=True, max_length=20)),
                (
                    "problem",
                    models.TextField(
                        blank=True, help_text="Why the last run suggested nothing; translatable."
                    ),
                ),
                (
                    "lesson",
                    models.FloatField(default=0, help_text="How much its review would teach the ranker."),
                ),
                (
                    "unknown_codes",
                    models.TextField(blank=True, help_text="Imported labels that the index lacks so far."),
                ),
                ("metadata", models.JSONField(blank=True, default=dict)),
                ("text", models.TextField()),
                ("translation", models.TextField(blank=True)),
                (
                    "collection",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tales",
                        to="motifs.collection",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Suggestion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField(default=0)),
                ("end", models.PositiveIntegerField(default=0)),
                ("in_translation", models.BooleanField(default=False)),
                ("rank", models.PositiveSmallIntegerField()),
                ("score", models.FloatField()),
                (
                    "neighbours",
                    models.JSONField(default=list, help_text="The labelled tales that it leans on."),
                ),
                (
                    "motif",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="motifs.motif"
                    ),
                ),
                (
                    "tale",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="suggestions",
                        to="motifs.tale",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reviewer", models.CharField(max_length=150)),
                ("undone", models.BooleanField(default=False)),
                (
                    "tale",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="motifs.tale"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reviewer", models.CharField(max_length=150)),
                (
                    "tale",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="motifs.tale",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("author", models.CharField(max_length=150)),
                ("text", models.TextField()),
                ("created", models.DateTimeField(auto_now_add=True)),
                (
                    "tale",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="motifs.tale"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("accepted", "Accepted"),
                            ("rejected", "Rejected"),
                            ("disputed", "Disputed"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "motif",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="motifs.motif"
                    ),
                ),
                (
                    "tale",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="motifs.tale",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.PositiveIntegerField(default=0)),
                ("end", models.PositiveIntegerField(default=0)),
                ("in_translation", models.BooleanField(default=False)),
                (
                    "reviewer",
                    models.CharField(blank=True, help_text="Empty if it came with the tale.", max_length=150),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("accept", "Accepted"), ("reject", "Rejected"), ("skip", "Skipped")],
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("import", "Imported"),
                            ("suggestion", "Suggestion"),
                            ("swap", "Swapped"),
                            ("manual", "Looked up"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "settles",
                    models.BooleanField(default=False, help_text="Overrules the decisions before it."),
                ),
                (
                    "quote",
                    models.TextField(blank=True, help_text="The passage; kept if a correction removes it."),
                ),
                ("decided", models.DateTimeField(default=django.utils.timezone.now)),
                ("current", models.BooleanField(default=True)),
                (
                    "motif",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="motifs.motif"
                    ),
                ),
                (
                    "ended_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="ended",
                        to="motifs.step",
                    ),
                ),
                (
                    "step",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="made",
                        to="motifs.step",
                    ),
                ),
                (
                    "tale",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="motifs.tale",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Workspace",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "index_version",
                    models.CharField(blank=True, help_text="Changes with the index.", max_length=32),
                ),
                (
                    "english_model",
                    models.CharField(blank=True, help_text="Empty for the default.", max_length=300),
                ),
                (
                    "multilingual_model",
                    models.CharField(blank=True, help_text="Empty for the default.", max_length=300),
                ),
                ("model_problem", models.TextField(blank=True, help_text="Why a model last failed to load.")),
                ("wordnet", models.CharField(blank=True, max_length=300)),
                (
                    "translator",
                    models.CharField(
                        choices=[
                            ("none", "None"),
                            ("libretranslate", "A LibreTranslate server"),
                            ("model", "A model on this machine"),
                        ],
                        default="none",
                        max_length=20,
                    ),
                ),
                ("translator_address", models.CharField(blank=True, max_length=300)),
                ("translator_key", models.CharField(blank=True, max_length=200)),
                (
                    "word_table",
                    models.JSONField(default=dict, help_text="Colloquial words and their written forms."),
                ),
                (
                    "last_run",
                    models.JSONField(default=dict, help_text="The method and settings that a refit repeats."),
                ),
                ("refit_due", models.DateTimeField(null=True)),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_workspace")],
            },
        ),
        migrations.AddConstraint(
            model_name="tale",
            constraint=models.UniqueConstraint(fields=("collection", "identifier"), name="tale_id_once"),
        ),
        migrations.AddConstraint(
            model_name="suggestion",
            constraint=models.UniqueConstraint(fields=("tale", "motif"), name="suggested_once"),
        ),
        migrations.AddConstraint(
            model_name="review",
            constraint=models.UniqueConstraint(fields=("tale", "reviewer"), name="reviewed_once"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["state", "motif"], name="labels_by_state"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(fields=("tale", "motif"), name="labelled_once"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("current", True)),
                fields=("tale", "motif", "reviewer", "in_translation", "start", "end"),
                name="decided_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("start__lt", models.F("end")), models.Q(("end", 0), ("start", 0)), _connector="OR"
                ),
                name="passage_runs_forward",
            ),
        ),
    ]
