from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0007_question_groups"),
    ]

    operations = [
        migrations.CreateModel(
            name="VerbList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=32, unique=True)),
                ("name", models.CharField(max_length=200)),
                ("verbs", models.JSONField()),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.AddField(
            model_name="sentence",
            name="rules",
            field=models.PositiveSmallIntegerField(
                help_text="The edition of the rules that generated it. Empty for those of release 0.2.",
                null=True,
            ),
        ),
    ]
