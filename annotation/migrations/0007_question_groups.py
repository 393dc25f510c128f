from typing import Any

from django.db import migrations


def copy_groups(apps: Any, schema_editor: Any) -> None:
    questions = apps.get_model("crowd", "Question").objects
    for pk, group in apps.get_model("annotation", "Feature").objects.values_list("pk", "group"):
        questions.filter(pk=pk).update(group=group)


class Migration(migrations.Migration):
    dependencies = [("annotation", "0006_describe_changes"), ("crowd", "0010_work_by_time")]

    operations = [migrations.RunPython(copy_groups, migrations.RunPython.noop)]
