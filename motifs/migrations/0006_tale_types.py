import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0005_model_problem_by_language"),
    ]

    operations = [
        migrations.CreateModel(
            name="TaleType",
            fields=[
                (
                    "label",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="motifs.motif",
                    ),
                ),
                ("code", models.CharField(help_text="As the catalogue prints it.", max_length=200)),
                ("title", models.TextField()),
                ("summary", models.TextField(blank=True)),
                ("motifs", models.JSONField(default=list, help_text="Those listed apart from the summary.")),
                ("combinations", models.TextField(blank=True)),
                ("division", models.TextField(blank=True)),
                ("remarks", models.TextField(blank=True)),
                (
                    "traditions",
                    models.PositiveIntegerField(default=0, help_text="In how many it is recorded, if known."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="decision",
            name="comment",
            field=models.TextField(blank=True, db_default="", default=""),
        ),
        migrations.AddField(
            model_name="decision",
            name="doubtful",
            field=models.BooleanField(db_default=False, default=False, help_text="Folklorists write “cf.”."),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="confidence",
            field=models.FloatField(help_text="The chance that it is right, if the method knows.", null=True),
        ),
        migrations.AlterField(
            model_name="motif",
            name="source",
            field=models.CharField(
                choices=[
                    ("index", "Thompson's index"),
                    ("local", "Local motif"),
                    ("sample", "Model-written sample"),
                    ("type", "Tale type"),
                ],
                default="index",
                max_length=10,
            ),
        ),
    ]
