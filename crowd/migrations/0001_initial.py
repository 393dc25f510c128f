import django.core.validators
import django.db.models.deletion
import django.db.models.expressions
from django.conf import settings
from django.db import migrations, models

import crowd.models.people
import crowd.models.tasks
import crowd.recruiting.completion_codes


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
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
                        choices=[
                            (0, "Held"),
                            (1, "Lapsed"),
                            (2, "Counted"),
                            (3, "Came late to a full task"),
                            (4, "Excluded"),
                            (5, "Excluded Surplus"),
                        ]
                    ),
                ),
                ("expires", models.DateTimeField(null=True)),
                ("label", models.PositiveSmallIntegerField(null=True)),
                ("revision", models.BigIntegerField(db_default=0)),
                ("answered_at", models.DateTimeField(null=True)),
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
                (
                    "invite",
                    models.CharField(default=crowd.models.tasks.new_invite, max_length=32, unique=True),
                ),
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
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("language", models.CharField(max_length=10)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("gold", "Gold"),
                            ("practice", "Practice"),
                            ("attention", "Attention check"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("shipped", "Model-written"),
                            ("admin", "From an admin"),
                            ("crowd", "From the crowd"),
                        ],
                        max_length=10,
                    ),
                ),
                ("label", models.PositiveSmallIntegerField()),
                ("feedback", models.TextField(blank=True)),
                ("active", models.BooleanField(default=True)),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(help_text="Of the row, so that it is imported once.", max_length=64),
                ),
                ("person", models.CharField(blank=True, max_length=200)),
                ("code", models.CharField(blank=True, max_length=200)),
            ],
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
                    "address",
                    models.CharField(
                        blank=True, help_text="A keyed hash of their network address.", max_length=32
                    ),
                ),
                (
                    "cursor",
                    models.BigIntegerField(
                        default=0, help_text="No task up to this id is on offer to the worker."
                    ),
                ),
                ("answered", models.PositiveIntegerField(default=0)),
                ("practised", models.BooleanField(default=False)),
                (
                    "stopped",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("practice", "Failed the practice twice"),
                            ("gold", "Too many wrong gold answers"),
                            ("sameness", "Always the same answer"),
                            ("disagreement", "Rarely agrees with others"),
                            ("attention", "Two failed attention checks"),
                            ("speed", "Answers too fast"),
                            ("admin", "Stopped by an admin"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "excluded",
                    models.BooleanField(default=False, help_text="Their answers are stored but not counted."),
                ),
                (
                    "cleared",
                    models.BooleanField(
                        default=False, help_text="An admin reinstated them, so rules only flag."
                    ),
                ),
                ("flags", models.JSONField(default=list)),
                (
                    "reliability",
                    models.PositiveSmallIntegerField(
                        help_text="Per cent agreeing with gold and others.", null=True
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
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
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "invite",
                    models.CharField(default=crowd.models.tasks.new_invite, max_length=32, unique=True),
                ),
                (
                    "code",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code, max_length=20, unique=True
                    ),
                ),
                ("revoked", models.BooleanField(default=False)),
            ],
        ),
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
            name="Report",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("resolved", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Snapshot",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=20)),
                ("seen", models.BigIntegerField(help_text="The campaign's `changes` when it was taken.")),
                ("due", models.DateTimeField(help_text="It is not taken again before this.")),
                ("data", models.JSONField()),
            ],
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
                            (2, "No longer asked, since an admin gave the answer"),
                            (3, "No longer asked; its answers are left out"),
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
            ],
        ),
        migrations.CreateModel(
            name="Visit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Not begun"),
                            ("practice", "In practice"),
                            ("working", "Answering"),
                            ("finished", "Finished"),
                            ("stopped", "Stopped"),
                            ("unqualified", "Failed the practice twice"),
                            ("abandoned", "Abandoned"),
                        ],
                        default="new",
                        max_length=12,
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code, max_length=20, unique=True
                    ),
                ),
                (
                    "submission",
                    models.CharField(
                        blank=True, help_text="The platform's id for this visit.", max_length=100
                    ),
                ),
                ("length", models.PositiveSmallIntegerField(default=0)),
                (
                    "pay",
                    models.DecimalField(
                        decimal_places=2, default=0, help_text="As promised when it began.", max_digits=10
                    ),
                ),
                ("refused", models.BooleanField(default=False, help_text="An admin refused to pay for it.")),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("answered", models.PositiveIntegerField(default=0)),
                ("started", models.DateTimeField(null=True)),
                ("active", models.DateTimeField(help_text="When it last had a question.", null=True)),
                ("ended", models.DateTimeField(null=True)),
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
                (
                    "name",
                    models.CharField(default=crowd.models.people.new_pseudonym, max_length=200, unique=True),
                ),
                (
                    "digest",
                    models.CharField(
                        blank=True, help_text="Of the browser's secret, if there is one.", max_length=64
                    ),
                ),
                (
                    "platform_id",
                    models.CharField(
                        blank=True, help_text="platform:id. Only payments show it.", max_length=220
                    ),
                ),
                ("simulated", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Terms",
            fields=[
                (
                    "campaign",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="crowd.campaign",
                    ),
                ),
                (
                    "platform",
                    models.CharField(
                        choices=[
                            ("link", "A link that you hand out yourself"),
                            ("prolific", "Prolific"),
                            ("yahoo", "Yahoo! Crowdsourcing"),
                            ("lancers", "Lancers"),
                            ("crowdworks", "CrowdWorks"),
                        ],
                        default="link",
                        max_length=20,
                        verbose_name="Platform",
                    ),
                ),
                ("link_open", models.BooleanField(default=True)),
                (
                    "consent_en",
                    models.TextField(blank=True, max_length=10000, verbose_name="Consent text in English"),
                ),
                (
                    "consent_ja",
                    models.TextField(blank=True, max_length=10000, verbose_name="Consent text in Japanese"),
                ),
                (
                    "visit_length",
                    models.PositiveSmallIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="Questions a visit",
                    ),
                ),
                (
                    "most_visits",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                        verbose_name="Most visits a worker",
                    ),
                ),
                (
                    "pay",
                    models.DecimalField(
                        decimal_places=2,
                        default=0,
                        max_digits=10,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Pay for a visit",
                    ),
                ),
                (
                    "fee",
                    models.PositiveSmallIntegerField(
                        default=0, verbose_name="The platform's fee, in per cent"
                    ),
                ),
                ("currency", models.CharField(blank=True, max_length=8, verbose_name="Currency")),
                (
                    "budget",
                    models.DecimalField(
                        blank=True,
                        decimal_places=2,
                        max_digits=14,
                        null=True,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Budget",
                    ),
                ),
                (
                    "practice",
                    models.BooleanField(
                        default=True, verbose_name="Start a first visit with practice questions"
                    ),
                ),
                (
                    "gold_rate",
                    models.PositiveSmallIntegerField(
                        default=15,
                        validators=[django.core.validators.MaxValueValidator(50)],
                        verbose_name="Gold questions, in per cent",
                    ),
                ),
                (
                    "attention_checks",
                    models.PositiveSmallIntegerField(
                        default=0,
                        validators=[django.core.validators.MaxValueValidator(4)],
                        verbose_name="Attention checks a visit",
                    ),
                ),
                (
                    "on_gold",
                    models.CharField(
                        choices=[
                            ("stop", "Stop and exclude the worker"),
                            ("flag", "Flag the worker"),
                            ("nothing", "Do nothing"),
                        ],
                        default="stop",
                        max_length=10,
                        verbose_name="Too many wrong gold answers",
                    ),
                ),
                (
                    "on_sameness",
                    models.CharField(
                        choices=[
                            ("stop", "Stop and exclude the worker"),
                            ("flag", "Flag the worker"),
                            ("nothing", "Do nothing"),
                        ],
                        default="stop",
                        max_length=10,
                        verbose_name="Always the same answer",
                    ),
                ),
                (
                    "on_disagreement",
                    models.CharField(
                        choices=[
                            ("stop", "Stop and exclude the worker"),
                            ("flag", "Flag the worker"),
                            ("nothing", "Do nothing"),
                        ],
                        default="stop",
                        max_length=10,
                        verbose_name="Rarely agrees with others",
                    ),
                ),
                (
                    "on_attention",
                    models.CharField(
                        choices=[
                            ("stop", "Stop and exclude the worker"),
                            ("flag", "Flag the worker"),
                            ("nothing", "Do nothing"),
                        ],
                        default="stop",
                        max_length=10,
                        verbose_name="Two failed attention checks",
                    ),
                ),
                (
                    "on_speed",
                    models.CharField(
                        choices=[
                            ("stop", "Stop and exclude the worker"),
                            ("flag", "Flag the worker"),
                            ("nothing", "Do nothing"),
                        ],
                        default="flag",
                        max_length=10,
                        verbose_name="Answers too fast",
                    ),
                ),
                (
                    "least_seconds",
                    models.FloatField(
                        default=1,
                        validators=[django.core.validators.MinValueValidator(0)],
                        verbose_name="Least seconds an answer",
                    ),
                ),
                (
                    "address_share",
                    models.PositiveSmallIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                        verbose_name="Most of a task's answers from one network address, in per cent",
                    ),
                ),
                (
                    "signed_links",
                    models.BooleanField(default=False, verbose_name="Accept only links that Prolific signed"),
                ),
                (
                    "code_finished",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code,
                        max_length=30,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9]+\\Z", "Use only letters and digits."
                            )
                        ],
                        verbose_name="Code for a finished visit",
                    ),
                ),
                (
                    "code_declined",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code,
                        max_length=30,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9]+\\Z", "Use only letters and digits."
                            )
                        ],
                        verbose_name="Code for no consent",
                    ),
                ),
                (
                    "code_practice",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code,
                        max_length=30,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9]+\\Z", "Use only letters and digits."
                            )
                        ],
                        verbose_name="Code for failed comprehension",
                    ),
                ),
                (
                    "code_attention",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code,
                        max_length=30,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9]+\\Z", "Use only letters and digits."
                            )
                        ],
                        verbose_name="Code for failed attention checks",
                    ),
                ),
                (
                    "code_stopped",
                    models.CharField(
                        default=crowd.recruiting.completion_codes.new_code,
                        max_length=30,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[A-Za-z0-9]+\\Z", "Use only letters and digits."
                            )
                        ],
                        verbose_name="Code for a worker stopped for quality",
                    ),
                ),
                (
                    "mappings",
                    models.JSONField(
                        default=dict, help_text="For each kind of result file, its columns as last chosen."
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(("quota__range", (1, 1000))), name="campaign_quota_in_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="campaign",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("minimum", None),
                    models.Q(("minimum__gte", 1), ("minimum__lte", models.F("quota"))),
                    _connector="OR",
                ),
                name="campaign_minimum_within_quota",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="campaign",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="crowd.campaign"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="known",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="crowd.check",
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="claims",
                to="crowd.campaign",
            ),
        ),
        migrations.AddField(
            model_name="enrollment",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="enrollments",
                to="crowd.campaign",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="enrollment",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="crowd.enrollment"),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.CheckConstraint(
                condition=models.Q(("start__lte", models.F("end"))), name="item_span_in_order"
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="item",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="crowd.item"),
        ),
        migrations.AddField(
            model_name="link",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="links", to="crowd.campaign"
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="user",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="links",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="question",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="crowd.question"),
        ),
        migrations.AddField(
            model_name="report",
            name="assignment",
            field=models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, to="crowd.assignment"),
        ),
        migrations.AddField(
            model_name="report",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="reports", to="crowd.campaign"
            ),
        ),
        migrations.AddField(
            model_name="snapshot",
            name="campaign",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="snapshots",
                to="crowd.campaign",
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="tasks", to="crowd.campaign"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="item",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="crowd.item"),
        ),
        migrations.AddField(
            model_name="task",
            name="question",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, to="crowd.question"
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="task",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="assignments",
                to="crowd.task",
            ),
        ),
        migrations.AddField(
            model_name="visit",
            name="campaign",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="visits", to="crowd.campaign"
            ),
        ),
        migrations.AddField(
            model_name="visit",
            name="enrollment",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="visits", to="crowd.enrollment"
            ),
        ),
        migrations.AddField(
            model_name="link",
            name="visit",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.PROTECT, to="crowd.visit"
            ),
        ),
        migrations.AddField(
            model_name="enrollment",
            name="visit",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="crowd.visit",
            ),
        ),
        migrations.AddField(
            model_name="assignment",
            name="visit",
            field=models.ForeignKey(
                db_index=False, null=True, on_delete=django.db.models.deletion.PROTECT, to="crowd.visit"
            ),
        ),
        migrations.AddField(
            model_name="worker",
            name="user",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="enrollment",
            name="worker",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="enrollments", to="crowd.worker"
            ),
        ),
        migrations.AddConstraint(
            model_name="terms",
            constraint=models.CheckConstraint(
                condition=models.Q(("gold_rate__lte", 50), ("visit_length__gte", 1)), name="visit_has_work"
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.UniqueConstraint(fields=("campaign", "key"), name="claim_once"),
        ),
        migrations.AddConstraint(
            model_name="check",
            constraint=models.UniqueConstraint(fields=("question", "item"), name="check_once"),
        ),
        migrations.AddConstraint(
            model_name="snapshot",
            constraint=models.UniqueConstraint(fields=("campaign", "name"), name="snapshot_once"),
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
        migrations.AddIndex(
            model_name="task",
            index=models.Index(
                condition=models.Q(("gold__isnull", False)),
                fields=["campaign", "changed"],
                name="task_with_gold",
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
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(
                condition=models.Q(("submission__gt", "")),
                fields=("campaign", "submission"),
                name="submission_once",
            ),
        ),
        migrations.AddConstraint(
            model_name="visit",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended", None)), fields=("enrollment",), name="one_visit_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(fields=("campaign", "user"), name="one_link_an_annotator"),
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
                condition=models.Q(("state", 0)), fields=["enrollment", "state"], name="lease_by_worker"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("state", 3)), fields=["campaign", "task"], name="surplus_answer"
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("known__isnull", False)),
                fields=["campaign", "known"],
                name="check_answer",
            ),
        ),
        migrations.AddIndex(
            model_name="assignment",
            index=models.Index(
                condition=models.Q(("known__isnull", False)), fields=["known"], name="answer_by_check"
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(fields=("task", "enrollment"), name="one_answer_a_worker"),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                condition=models.Q(("known__isnull", False)),
                fields=("enrollment", "known"),
                name="one_check_answer_a_worker",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("known__isnull", False), ("task", None)),
                    models.Q(("known", None), ("task__isnull", False)),
                    _connector="OR",
                ),
                name="task_or_check",
            ),
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("expires__isnull", False), ("label", None), ("state__lte", 1)),
                    models.Q(("label__isnull", False), ("state__range", (2, 5))),
                    _connector="OR",
                ),
                name="only_answers_have_labels",
            ),
        ),
        migrations.AddIndex(
            model_name="worker",
            index=models.Index(
                condition=models.Q(("simulated", True)), fields=["id"], name="worker_simulated"
            ),
        ),
        migrations.AddConstraint(
            model_name="worker",
            constraint=models.UniqueConstraint(
                condition=models.Q(("platform_id__gt", "")), fields=("platform_id",), name="person_once"
            ),
        ),
        migrations.AddIndex(
            model_name="enrollment",
            index=models.Index(fields=["campaign", "address"], name="enrollment_by_address"),
        ),
        migrations.AddConstraint(
            model_name="enrollment",
            constraint=models.UniqueConstraint(fields=("campaign", "worker"), name="worker_enrols_once"),
        ),
        migrations.AddConstraint(
            model_name="enrollment",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("excluded", False), models.Q(("stopped", ""), _negated=True), _connector="OR"
                ),
                name="excluded_is_stopped",
            ),
        ),
    ]
