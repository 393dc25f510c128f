import django.db.models.deletion
from django.db import migrations, models

import motifs.models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0002_indexes_by_tale"),
    ]

    operations = [
        migrations.AddField(
            model_name="decision",
            name="blind",
            field=models.BooleanField(
                help_text="True if it is the reviewer's last word before seeing colleagues' verdicts, and null if nobody knows what the reviewer saw. Agreement counts both, current or not.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="step",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="motifs.step"
            ),
        ),
        migrations.AddField(
            model_name="suggestion",
            name="outdated",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="A later run left it out. It stays for second opinions.",
            ),
        ),
        migrations.AddField(
            model_name="tale",
            name="searched",
            field=motifs.models.SearchedText(default="", editable=False),
        ),
        migrations.AddField(
            model_name="tale",
            name="translation_outdated",
            field=models.BooleanField(default=False, help_text="A machine translated an older text."),
        ),
        migrations.CreateModel(
            name="Blinding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reviewer", models.CharField(max_length=150)),
                ("ended", models.BooleanField(default=False)),
                (
                    "tale",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="blindings",
                        to="motifs.tale",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("tale", "reviewer"), name="blinded_once")],
            },
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                (
                    "tale",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="receipts",
                        to="motifs.tale",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("tale", "key"), name="received_once")],
            },
        ),
    ]
