import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0012_gold_screens"),
    ]

    operations = [
        migrations.CreateModel(
            name="Overlap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "seen",
                    models.BigIntegerField(default=0, help_text="The lender's `changes` last acted on."),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="borrowed",
            field=models.BooleanField(
                db_default=False, default=False, help_text="It is a copy of an answer in another campaign."
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="matched",
            field=models.BigIntegerField(
                db_default=0,
                default=0,
                help_text="Tasks up to this id have been looked for in other campaigns.",
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="reuses",
            field=models.BooleanField(
                db_default=False, default=False, help_text="Answers that other campaigns hold count here too."
            ),
        ),
        migrations.AddField(
            model_name="enrollment",
            name="absent",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="They have not joined; answers of theirs are borrowed.",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("borrowed", True)), fields=["campaign", "state"], name="borrowed_answer"
            ),
        ),
        migrations.AddField(
            model_name="overlap",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="overlaps",
                to="crowd.campaign",
            ),
        ),
        migrations.AddField(
            model_name="overlap",
            name="lender",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="crowd.campaign"
            ),
        ),
        migrations.AddConstraint(
            model_name="overlap",
            constraint=models.UniqueConstraint(fields=("campaign", "lender"), name="overlap_once"),
        ),
    ]
