from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0009_lean_campaigns"),
    ]

    operations = [
        migrations.AddField(
            model_name="sentence",
            name="imported",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It came whole from a table or the lexicon, and is unedited.",
            ),
        ),
    ]
