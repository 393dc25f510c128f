import django.db.models.deletion
from django.db import migrations, models

import motifs.models


class Migration(migrations.Migration):
    dependencies = [
        ("motifs", "0007_types_from_metadata"),
    ]

    operations = [
        migrations.CreateModel(
            name="FieldValue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("value", models.CharField(help_text="Its start, if it is longer.", max_length=200)),
                ("folded", models.TextField()),
            ],
        ),
        migrations.AlterModelOptions(
            name="tale",
            options={"ordering": ["position", "id"]},
        ),
        migrations.AddField(
            model_name="tale",
            name="collector",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="tale",
            name="date",
            field=models.CharField(blank=True, help_text="As it was typed.", max_length=500),
        ),
        migrations.AddField(
            model_name="tale",
            name="earliest",
            field=models.DateField(
                help_text="The first day that the date may mean, if understood.", null=True
            ),
        ),
        migrations.AddField(
            model_name="tale",
            name="genre",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="tale",
            name="latest",
            field=models.DateField(help_text="The last such day.", null=True),
        ),
        migrations.AddField(
            model_name="tale",
            name="narrator",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="tale",
            name="page_starts",
            field=models.JSONField(default=list, help_text="The offset and number of each page of the text."),
        ),
        migrations.AddField(
            model_name="tale",
            name="pages",
            field=models.CharField(blank=True, help_text="In its source, such as 12–15.", max_length=500),
        ),
        migrations.AddField(
            model_name="tale",
            name="place",
            field=models.CharField(blank=True, max_length=500),
        ),
        migrations.AddField(
            model_name="tale",
            name="position",
            field=models.FloatField(
                default=0, help_text="Orders the tales. One that is split off goes between."
            ),
        ),
        migrations.AddField(
            model_name="tale",
            name="restricted",
            field=models.BooleanField(default=False, help_text="It is left out of what is published."),
        ),
        migrations.AddIndex(
            model_name="tale",
            index=models.Index(fields=["position", "id", "collection", "restricted"], name="tales_in_order"),
        ),
        # SQLite rebuilds the table for the check below, and then has the long columns last again.
        migrations.SeparateDatabaseAndState(
            state_operations=[
                operation
                for name, field in [
                    ("metadata", models.JSONField(blank=True, default=dict)),
                    ("text", models.TextField()),
                    ("translation", models.TextField(blank=True)),
                    ("searched", motifs.models.SearchedText(default="", editable=False)),
                ]
                for operation in (
                    migrations.RemoveField("tale", name),
                    migrations.AddField("tale", name, field),
                )
            ]
        ),
        migrations.AddConstraint(
            model_name="tale",
            constraint=models.CheckConstraint(
                condition=models.Q(("earliest__lte", models.F("latest"))), name="date_runs_forward"
            ),
        ),
        migrations.AddField(
            model_name="fieldvalue",
            name="tale",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="field_values",
                to="motifs.tale",
            ),
        ),
        migrations.AddIndex(
            model_name="fieldvalue",
            index=models.Index(fields=["name", "value", "tale"], name="tales_by_value"),
        ),
        migrations.AddConstraint(
            model_name="fieldvalue",
            constraint=models.UniqueConstraint(fields=("tale", "name"), name="one_value_a_field"),
        ),
    ]
