from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0010_imported_sentences"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="entry",
            name="entry_by_effect",
        ),
    ]
