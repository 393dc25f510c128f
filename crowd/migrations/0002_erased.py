from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Erased",
            fields=[
                (
                    "digest",
                    models.CharField(
                        help_text="A keyed hash of an erased id.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
            ],
        ),
    ]
