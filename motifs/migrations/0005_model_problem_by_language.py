import json
from typing import Any

from django.db import migrations, models


def as_json(apps: Any, schema_editor: Any) -> None:
    workspaces = apps.get_model("motifs", "Workspace").objects.using(schema_editor.connection.alias)
    for problem in workspaces.values_list("model_problem", flat=True):
        workspaces.update(model_problem=json.dumps({"en": problem}))


class Migration(migrations.Migration):
    dependencies = [("motifs", "0004_fill_blind_reviews_and_search")]

    operations = [
        migrations.RunPython(as_json, migrations.RunPython.noop),
        migrations.AlterField(
            model_name="workspace",
            name="model_problem",
            field=models.JSONField(default=dict, help_text="Why a model last failed to load, by language."),
        ),
    ]
