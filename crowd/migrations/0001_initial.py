import django.db.models.deletion
import django.db.models.expressions
from django.db import migrations, models

import crowd.models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.SlugField(unique=True)),
                ("choices", models.JSONField()),
                (
                    "wording",
                    models.JSONField(
                        help_text="By language: name, question, explanation and the choices' labels."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("invite", models.CharField(default=crowd.models._invite, max_length=32, unique=True)),
                ("languages", models.JSONField(default=list)),
                (
                    "quota",
                    models.PositiveSmallIntegerField(
                        help_text="Answers a task; the most, in an adaptive campaign."
                    ),
                ),
                (
                    "minimum",
                    models.PositiveSmallIntegerField(
                        help_text="Set when the campaign is adaptive.", null=True
                    ),
                ),
                ("trusted", models.BooleanField(default=False)),
                ("paused", models.BooleanField(default=False)),
                (
                    "resizing",
                    models.BooleanField(default=False, help_text="The quota has not reached every task yet."),
                ),
                ("expecting", models.BooleanField(default=True, help_text="More tasks may come.")),
                (
                    "changes",
                    models.BigIntegerField(
                        default=1, help_text="Rises with every answer and change of plan."
                    ),
                ),
                (
                    "reviewed",
                    models.BigIntegerField(default=0, help_text="The value of `changes` last acted on."),
                ),
                ("next_review", models.DateTimeField(null=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("completed", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("quota__range", (1, 1000))), name="campaign_quota_in_range"
                    ),
                    models.CheckConstraint(
                        condition=models.Q(
                            ("minimum", None),
                            models.Q(("minimum__gte", 1), ("minimum__lte", models.F("quota"))),
                            _connector="OR",
                        ),
                        name="campaign_minimum_within_quota",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Enrollment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True, help_text="Empty for a worker who reads them all.", max_length=10
                    ),
                ),
                (
                    "cursor",
                    models.BigIntegerField(
                        default=0, help_text="No task up to this id is on offer to the worker."
                    ),
                ),
                ("answered", models.PositiveIntegerField(default=0)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="enrollments",
                        to="crowd.campaign",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("start", models.PositiveIntegerField(default=0)),
                ("end", models.PositiveIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("start__lte", models.F("end"))), name="item_span_in_order"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Task",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=10)),
                (
                    "status",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Open"),
                            (1, "No longer asked; its answers count"),
                            (2, "No longer asked; its answers are left out"),
                        ],
                        default=0,
                    ),
                ),
                (
                    "adaptive",
                    models.BooleanField(default=False, help_text="The stopping rule may set its quota."),
                ),
                ("quota", models.PositiveIntegerField()),
                ("answered", models.PositiveIntegerField(default=0)),
                ("held", models.PositiveIntegerField(default=0)),
                (
                    "changed",
                    models.BigIntegerField(
                        default=0, help_text="The campaign's `changes` at its last answer."
                    ),
                ),
                (
                    "gold",
                    models.PositiveSmallIntegerField(
                        help_text="The known answer's place in the choices.", null=True
                    ),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="crowd.campaign"
                    ),
                ),
                ("item", models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="crowd.item")),
                (
                    "question",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="crowd.question"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Held"), (1, "Lapsed"), (2, "Counted"), (3, "Came late to a full task")]
                    ),
                ),
                ("expires", models.DateTimeField(null=True)),
                ("label", models.PositiveSmallIntegerField(null=True)),
                ("revision", models.BigIntegerField(db_default=0)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "campaign",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="crowd.campaign"
                    ),
                ),
                (
                    "enrollment",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.PROTECT, to="crowd.enrollment"
                    ),
                ),
                (
                    "task",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="assignments",
                        to="crowd.task",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default=crowd.models._pseudonym, max_length=200, unique=True)),
                (
                    "digest",
                    models.CharField(
                        blank=True, help_text="Of the browser's secret, if there is one.", max_length=64
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("simulated", True)), fields=["id"], name="worker_simulated"
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="enrollment",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="enrollments", to="crowd.worker"
            ),
        ),
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(
                    (
                        "quota__gt",
                        django.db.models.expressions.CombinedExpression(
                            models.F("answered"), "+", models.F("held")
                        ),
                    )
                ),
                fields=["campaign", "id"],
                name="task_with_free_slot",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.UniqueConstraint(
                fields=("campaign", "question", "item"), name="task_asked_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("held", 0),
                    (
                        "quota__gte",
                        django.db.models.expressions.CombinedExpression(
                            models.F("answered"), "+", models.F("held")
                        ),
                    ),
                    _connector="OR",
                ),
                name="task_leased_within_quota",
            ),
        ),
        migrations.AddConstraint(
            model_name="task",
            constraint=models.CheckConstraint(
                condition=models.Q(("status", 0), ("quota", 0), _connector="OR"),
                name="task_not_open_wants_nothing",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state", 0)), fields=["campaign", "expires"], name="lease_by_expiry"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state", 0)), fields=["enrollment"], name="lease_by_worker"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state", 3)), fields=["campaign", "task"], name="surplus_answer"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("task", "enrollment"), name="one_answer_a_worker"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("expires__isnull", False), ("label", None), ("state__lte", 1)),
                    models.Q(("label__isnull", False), ("state__in", [2, 3])),
                    _connector="OR",
                ),
                name="only_answers_have_labels",
            ),
        ),
        migrations.AddConstraint(
            model_name="enrollment",
            constraint=models.UniqueConstraint(fields=("campaign", "worker"), name="worker_enrols_once"),
        ),
    ]
