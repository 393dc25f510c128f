from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0001_initial"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="label",
            name="labels_by_state",
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(
                condition=models.Q(("current", True), ("origin", "import")),
                fields=["tale"],
                name="came_labelled",
            ),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["state", "motif", "tale"], name="labels_by_motif"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["tale", "state", "motif"], name="labels_by_tale"),
        ),
    ]
