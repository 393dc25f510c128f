from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0011_entries_are_searched_in_arrays"),
    ]

    operations = [
        migrations.AddField(
            model_name="evidence",
            name="also_in",
            field=models.ManyToManyField(
                help_text="Later imports that hold it.", related_name="shared", to="annotation.corpus"
            ),
        ),
        migrations.AlterField(
            model_name="corpus",
            name="size",
            field=models.PositiveIntegerField(
                default=0, help_text="Uses of verbs and ready-made frames that it holds."
            ),
        ),
    ]
