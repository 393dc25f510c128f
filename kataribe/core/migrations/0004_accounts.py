import unicodedata
from collections import Counter
from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def fold_names(apps: Any, schema_editor: Any) -> None:
    """Accounts whose names differ only in letter case all keep their names."""
    users, seen = apps.get_model("core", "User")._base_manager, Counter[str]()
    for pk, name in list(users.order_by("pk").values_list("pk", "username")):
        folded = unicodedata.normalize("NFKC", name).casefold()
        users.filter(pk=pk).update(folded_name=folded, namesake=seen[folded])
        seen[folded] += 1


def set_terms_apart(apps: Any, schema_editor: Any) -> None:
    """English subjects move to the column that is translated."""
    events = apps.get_model("core", "AuditEvent").objects
    events.filter(action="Cancelled a job").update(term=models.F("subject"), subject="")
    events.filter(action="Exported", subject="backup").update(action="Made a backup", subject="")
    roles = {"admin": "Admin", "folklorist": "Folklorist", "annotator": "Annotator", "-": "No access"}
    for role, name in roles.items():
        about_roles = events.filter(action__in=["Invited a person", "Changed a role"], subject=role)
        about_roles.update(term=name, subject="")


class Migration(migrations.Migration):
    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("core", "0003_held_imports"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("lane", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("time", models.DateTimeField()),
            ],
        ),
        migrations.AlterModelOptions(
            name="user",
            options={},
        ),
        migrations.AlterModelManagers(
            name="user",
            managers=[],
        ),
        migrations.AddField(
            model_name="auditevent",
            name="job",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="core.job"
            ),
        ),
        migrations.AddField(
            model_name="auditevent",
            name="term",
            field=models.CharField(
                blank=True, help_text="A message that the catalogue translates.", max_length=200
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="folded_name",
            field=models.TextField(default="", editable=False),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="user",
            name="link_round",
            field=models.PositiveIntegerField(default=0, help_text="Raised to withdraw password links."),
        ),
        migrations.AddField(
            model_name="user",
            name="namesake",
            field=models.PositiveIntegerField(
                default=0, editable=False, help_text="Above 0 for an old account whose folded name was taken."
            ),
        ),
        migrations.AddField(
            model_name="user",
            name="session_round",
            field=models.PositiveIntegerField(default=0, help_text="Raised to end sessions."),
        ),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
        migrations.RunPython(set_terms_apart, migrations.RunPython.noop),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.UniqueConstraint(fields=("folded_name", "namesake"), name="username_once"),
        ),
    ]
