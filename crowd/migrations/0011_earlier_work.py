from typing import Any

from django.db import migrations
from django.db.models import F


def count_earlier_work(apps: Any, schema_editor: Any) -> None:
    """Until now every answer was to a single question."""
    apps.get_model("crowd", "Visit").objects.update(worked=F("answered") * 100)


class Migration(migrations.Migration):
    dependencies = [("crowd", "0010_work_by_time")]

    operations = [migrations.RunPython(count_earlier_work, migrations.RunPython.noop)]
