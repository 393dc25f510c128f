from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0008_terms_labels"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="task",
            name="task_asked_once",
        ),
        migrations.AddField(
            model_name="assignment",
            name="milliseconds",
            field=models.PositiveIntegerField(
                help_text="Its share of the time that its screen was shown, as the worker's page measured it.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="screen",
            field=models.BigIntegerField(
                help_text="Leases with the same number are shown together. Without one, it is shown alone.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="campaign",
            name="lean",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="An item's adaptive tasks are asked together, on screens.",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="audit",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It asks again, on a screen of its own, to check the saving.",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                fields=("campaign", "question", "item", "audit"), name="task_asked_once"
            ),
        ),
    ]
