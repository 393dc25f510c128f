import django.db.models.manager
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0011_earlier_work"),
    ]

    operations = [
        migrations.AlterModelManagers(
            name="check",
            managers=[
                ("with_fillers", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddField(
            model_name="check",
            name="filler",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It only fills a screen around a check. Its label means nothing.",
            ),
        ),
        migrations.AddIndex(
            model_name="check",
            index=models.Index(
                condition=models.Q(("active", True)), fields=["question", "language"], name="check_in_use"
            ),
        ),
        migrations.AddConstraint(
            model_name="check",
            constraint=models.CheckConstraint(
                condition=models.Q(("filler", False), ("active", False), _connector="OR"),
                name="filler_judges_nobody",
            ),
        ),
    ]
