from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0011_indexes_for_questions"),
    ]

    operations = [
        migrations.AlterField(
            model_name="fieldvalue",
            name="folded",
            field=models.TextField(help_text="No longer than an index can hold."),
        ),
        migrations.AddIndex(
            model_name="fieldvalue",
            index=models.Index(fields=["name", "folded", "tale"], name="tales_by_words"),
        ),
        migrations.AddIndex(
            model_name="tale",
            index=models.Index(
                condition=models.Q(("suggested__isnull", False)),
                fields=["position", "id"],
                name="suggested_tales",
            ),
        ),
    ]
