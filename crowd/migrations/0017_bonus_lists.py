from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0016_allocation_sure"),
    ]

    operations = [
        migrations.AddField(
            model_name="visit",
            name="bonus_list",
            field=models.PositiveIntegerField(
                help_text="The list of bonuses that pays its share.", null=True
            ),
        ),
    ]
