from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0015_allocation_swept"),
    ]

    operations = [
        migrations.AddField(
            model_name="allocation",
            name="sure",
            field=models.BigIntegerField(
                default=0, help_text="The tasks of a lean campaign that are not in doubt."
            ),
        ),
    ]
