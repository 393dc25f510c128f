from typing import Any

from django.db import migrations


def keep_earlier_pay(apps: Any, schema_editor: Any) -> None:
    """Until now a stopped visit was owed in full, and every visit had its campaign's fee."""
    visits = apps.get_model("crowd", "Visit").objects
    visits.filter(state="stopped", refused=False).update(granted=True)
    for campaign_id, fee in apps.get_model("crowd", "Terms").objects.values_list("campaign", "fee"):
        visits.filter(campaign=campaign_id).update(fee=min(fee, 100))


class Migration(migrations.Migration):
    dependencies = [("crowd", "0004_pay")]

    operations = [migrations.RunPython(keep_earlier_pay, migrations.RunPython.noop)]
