import django.core.validators
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("crowd", "0007_question_choices"),
    ]

    operations = [
        migrations.AlterField(
            model_name="terms",
            name="address_share",
            field=models.PositiveSmallIntegerField(
                default=30,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="Share of a task's answers allowed from one network address, in per cent",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="attention_checks",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MaxValueValidator(4)],
                verbose_name="Attention checks per visit",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="fee",
            field=models.PositiveSmallIntegerField(
                default=0,
                validators=[django.core.validators.MaxValueValidator(100)],
                verbose_name="Fee, in per cent",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="least_seconds",
            field=models.FloatField(
                default=1,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="Too fast: fewer seconds per answer than",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="most_visits",
            field=models.PositiveSmallIntegerField(
                blank=True,
                null=True,
                validators=[django.core.validators.MinValueValidator(1)],
                verbose_name="Visit limit per worker",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="pay",
            field=models.DecimalField(
                decimal_places=2,
                default=0,
                max_digits=10,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="Pay per visit",
            ),
        ),
        migrations.AlterField(
            model_name="terms",
            name="visit_length",
            field=models.PositiveSmallIntegerField(
                default=60,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(1000),
                ],
                verbose_name="Questions per visit",
            ),
        ),
    ]
