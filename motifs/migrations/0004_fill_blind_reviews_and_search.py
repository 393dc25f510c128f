from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef, Q


def mark_opinions(apps: Any, schema_editor: Any) -> None:
    """Agreement counts what it counted before. Only the decisions of a tale's sole reviewer were surely blind."""
    decisions = apps.get_model("motifs", "Decision").objects
    settlements = decisions.filter(settles=True, step__isnull=False).values("step")
    counted = Q(current=True) | Q(ended_by__isnull=False, ended_by__in=settlements)
    decisions.exclude(counted, settles=False).update(blind=False)
    others = (
        decisions.filter(tale=OuterRef("tale")).exclude(reviewer="").exclude(reviewer=OuterRef("reviewer"))
    )
    decisions.filter(~Exists(others), blind=None, step__isnull=False).update(blind=True)


def fold_tales(apps: Any, schema_editor: Any) -> None:
    tales = apps.get_model("motifs", "Tale").objects
    for pk in list(tales.values_list("pk", flat=True)):
        tales.get(pk=pk).save(update_fields=["searched"])


class Migration(migrations.Migration):
    dependencies = [("motifs", "0003_blind_reviews_and_search")]

    operations = [
        migrations.RunPython(mark_opinions, migrations.RunPython.noop),
        migrations.RunPython(fold_tales, migrations.RunPython.noop),
    ]
