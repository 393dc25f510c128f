from typing import Any

from django.db import migrations

SPELLINGS = {
    "increase": "increases increased 増える ふえる 増加 増",
    "decrease": "decreases decreased 減る へる 減少 減",
    "no_change": "unchanged doesnotchange 変化しない 変化なし 変化無し 変わらない",
    "not_applicable": "na n/a doesnotapply 無関係 該当なし 該当しない 当てはまらない この特徴を持たない",
}


def describe_changes(apps: Any, schema_editor: Any) -> None:
    """Each feature's question now says how its choices are spelt, and which of them people confuse."""
    features = apps.get_model("annotation", "Feature").objects.values("pk")
    questions = apps.get_model("crowd", "Question").objects.filter(pk__in=features)
    questions.update(spellings=SPELLINGS, confused=[2, 3])


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_unsure_entries"), ("crowd", "0007_question_choices")]

    operations = [migrations.RunPython(describe_changes, migrations.RunPython.noop)]
