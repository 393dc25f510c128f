from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0009_lean_screens"),
    ]

    operations = [
        migrations.AddField(
            model_name="assignment",
            name="worth",
            field=models.PositiveSmallIntegerField(
                help_text="Its share of what its screen is worth. Without one, it is a single question.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="enrollment",
            name="screens",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="The number of the latest one."
            ),
        ),
        migrations.AddField(
            model_name="question",
            name="group",
            field=models.CharField(
                blank=True,
                db_default="",
                help_text="Questions of one group share a screen if they can.",
                max_length=50,
            ),
        ),
        migrations.AddField(
            model_name="visit",
            name="worked",
            field=models.PositiveIntegerField(
                db_default=0, default=0, help_text="What those answers were worth."
            ),
        ),
    ]
