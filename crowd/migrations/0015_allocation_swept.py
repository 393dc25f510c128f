from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0014_predictions"),
    ]

    operations = [
        migrations.AddField(
            model_name="allocation",
            name="swept",
            field=models.BigIntegerField(help_text="While they are, the last task that has been.", null=True),
        ),
    ]
