from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0006_campaign_updates"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="confused",
            field=models.JSONField(
                default=list, help_text="The places of choices that careful people confuse."
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="spellings",
            field=models.JSONField(default=dict, help_text="By choice: other words for it, between spaces."),
        ),
    ]
