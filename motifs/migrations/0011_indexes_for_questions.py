from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0010_chat_translator_and_published_types"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="tale",
            name="tales_in_order",
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("current", True), ("doubtful", True)),
                fields=["motif", "tale"],
                name="doubted",
            ),
        ),
        migrations.AddIndex(
            model_name="tale",
            index=models.Index(
                fields=["position", "id", "collection", "restricted", "earliest", "latest"],
                name="tales_in_order",
            ),
        ),
    ]
