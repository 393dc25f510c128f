from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0009_fields_from_metadata"),
    ]

    operations = [
        migrations.AddField(
            model_name="taletype",
            name="published",
            field=models.BooleanField(default=False, help_text="It comes from Uther's catalogue."),
        ),
        migrations.AlterField(
            model_name="workspace",
            name="translator",
            field=models.CharField(
                choices=[
                    ("none", "None"),
                    ("libretranslate", "A LibreTranslate server"),
                    ("model", "A model on this machine"),
                    ("chat", "This installation's chat server"),
                ],
                default="none",
                max_length=20,
            ),
        ),
    ]
