import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0013_borrowed_answers"),
    ]

    operations = [
        migrations.CreateModel(
            name="Allocation",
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
                ("seen", models.BigIntegerField(help_text="The campaign's `changes` at the last pass.")),
                (
                    "basis",
                    models.JSONField(
                        help_text="What that pass assumed. If it changes, every task is judged again."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Prediction",
            fields=[
                (
                    "task",
                    models.OneToOneField(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        serialize=False,
                        to="crowd.task",
                    ),
                ),
                ("probabilities", models.JSONField(help_text="One for each of the question's choices.")),
                ("changed", models.BigIntegerField(help_text="The campaign's `changes` when it was stored.")),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="predictions",
                        to="crowd.campaign",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["campaign", "changed"], name="prediction_by_change")],
            },
        ),
    ]
