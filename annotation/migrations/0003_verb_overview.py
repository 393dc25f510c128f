from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_release_kinds"),
    ]

    operations = [
        migrations.AddField(
            model_name="verb",
            name="overview",
            field=models.JSONField(help_text="Its commonest frames, if they take long to build.", null=True),
        ),
        migrations.AlterField(
            model_name="member",
            name="judge",
            field=models.CharField(
                choices=[
                    ("crowd", "Judged by the crowd"),
                    ("admin", "Judged by an admin"),
                    ("earlier", "Judged in an earlier campaign"),
                    ("nobody", "Not screened"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="release",
            name="method",
            field=models.CharField(
                blank=True,
                choices=[
                    ("glad", "GLAD, as in the paper"),
                    ("calibrated", "Calibrated: less overconfident than GLAD"),
                    ("dawid-skene", "Dawid-Skene"),
                    ("majority", "Majority vote"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="survey",
            name="method",
            field=models.CharField(
                choices=[
                    ("glad", "GLAD, as in the paper"),
                    ("calibrated", "Calibrated: less overconfident than GLAD"),
                    ("dawid-skene", "Dawid-Skene"),
                    ("majority", "Majority vote"),
                ],
                default="glad",
                max_length=20,
            ),
        ),
    ]
