import django.db.models.deletion
from django.db import migrations, models

import crowd.models.people


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0002_erased"),
    ]

    operations = [
        migrations.CreateModel(
            name="AnswerSource",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
            ],
        ),
        migrations.CreateModel(
            name="Pseudonym",
            fields=[
                (
                    "worker",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="crowd.worker",
                    ),
                ),
                (
                    "name",
                    models.CharField(default=crowd.models.people.new_pseudonym, max_length=20, unique=True),
                ),
            ],
        ),
        migrations.AddField(
            model_name="assignment",
            name="source",
            field=models.ForeignKey(
                db_index=False,
                help_text="Without one, it is `crowd`, or `simulated` if its worker is.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                to="crowd.answersource",
            ),
        ),
    ]
