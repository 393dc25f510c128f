import django.core.validators
from django.db import migrations, models

import crowd.recruiting.completion_codes


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0003_answer_sources"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="claim",
            name="claim_once",
        ),
        migrations.AddField(
            model_name="claim",
            name="file",
            field=models.CharField(blank=True, max_length=200),
        ),
        migrations.AddField(
            model_name="claim",
            name="rest",
            field=models.CharField(
                blank=True, help_text="A keyed hash of the row's other cells.", max_length=64
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="submission",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="claim",
            name="upload",
            field=models.CharField(blank=True, help_text="A hash of its file's rows.", max_length=64),
        ),
        migrations.AddField(
            model_name="enrollment",
            name="recounting",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="`excluded` has not reached every answer of theirs yet.",
            ),
        ),
        migrations.AddField(
            model_name="terms",
            name="workspace",
            field=models.CharField(
                blank=True,
                max_length=100,
                validators=[
                    django.core.validators.RegexValidator("^[A-Za-z0-9]+\\Z", "Use only letters and digits.")
                ],
                verbose_name="Id of your Prolific workspace",
            ),
        ),
        migrations.AddField(
            model_name="visit",
            name="awaited",
            field=models.BigIntegerField(help_text="The campaign's `changes` at that time.", null=True),
        ),
        migrations.AddField(
            model_name="visit",
            name="fee",
            field=models.PositiveSmallIntegerField(default=0, help_text="In per cent, as when it began."),
        ),
        migrations.AddField(
            model_name="visit",
            name="granted",
            field=models.BooleanField(default=False, help_text="An admin chose to pay it in full."),
        ),
        migrations.AddField(
            model_name="visit",
            name="overdue",
            field=models.DateTimeField(help_text="When its wait for work ran out.", null=True),
        ),
        migrations.AddField(
            model_name="visit",
            name="share",
            field=models.DecimalField(
                decimal_places=2,
                help_text="Of the pay, earned before it was cut short.",
                max_digits=10,
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="claim",
            name="key",
            field=models.CharField(
                help_text="A keyed hash of the person, the code and its repeat.", max_length=64
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="code_stopped",
            field=models.CharField(
                default=crowd.recruiting.completion_codes.new_code,
                max_length=30,
                validators=[
                    django.core.validators.RegexValidator("^[A-Za-z0-9]+\\Z", "Use only letters and digits.")
                ],
                verbose_name="Code for a visit that was stopped or cut short",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="fee",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MaxValueValidator(100)],
                verbose_name="The platform's fee, in per cent",
            ),
        ),
        migrations.AlterField(
            model_name="visit",
            name="state",
            field=models.CharField(
                choices=[
                    ("new", "Not begun"),
                    ("practice", "In practice"),
                    ("working", "Answering"),
                    ("finished", "Finished"),
                    ("stopped", "Stopped"),
                    ("unqualified", "Failed the practice twice"),
                    ("interrupted", "Cut short"),
                    ("abandoned", "Abandoned"),
                ],
                default="new",
                max_length=12,
            ),
        ),
        migrations.AddIndex(
            model_name="enrollment",
            index=models.Index(
                condition=models.Q(("recounting", True)), fields=["campaign"], name="enrollment_recounting"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(fields=("campaign", "upload", "key"), name="claim_once"),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("share", None),
                    models.Q(("share__gte", 0), ("share__lte", models.F("pay"))),
                    _connector="OR",
                ),
                name="share_within_pay",
            ),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.CheckConstraint(
                condition=models.Q(("granted", False), ("refused", False), _connector="OR"),
                name="one_pay_decision",
            ),
        ),
    ]
