"""Tell of stored releases what new ones record: their campaigns' state, and which entries were short."""

from typing import Any

from django.db import migrations
from django.db.models import Case, F, IntegerField, Max, OuterRef, Subquery, When
from django.db.models.functions import Coalesce

OPEN = 0


def describe_releases(apps: Any, schema_editor: Any) -> None:
    Campaign, Task = (apps.get_model("crowd", name) for name in ("Campaign", "Task"))
    Release, Pending = (apps.get_model("annotation", name) for name in ("Release", "PendingRelease"))
    wanted = Case(
        When(status=OPEN, then=F("quota")),
        default=Coalesce("campaign__minimum", "campaign__quota"),
        output_field=IntegerField(),
    )
    for release in Release.objects.filter(kind="crowd"):
        covered = Campaign.objects.filter(name__in=list(release.campaigns))
        tasks = Task.objects.filter(
            campaign__in=list(covered.values_list("pk", flat=True)),
            question=OuterRef("feature"),
            item=OuterRef("argument"),
            answered__gt=0,
        )
        least = tasks.annotate(wanted=wanted).order_by("wanted").values("wanted")[:1]
        most = covered.aggregate(most=Max("quota", default=0))["most"]
        short = release.entries.filter(settled=False, answers__lt=most).filter(answers__lt=Subquery(least))
        short.update(doubted=True)
        release.methods = dict.fromkeys(release.campaigns, release.method)
        release.unfinished = list(
            covered.filter(completed=None).order_by("pk").values_list("name", flat=True)
        )
        release.save(update_fields=["methods", "unfinished"])
    completed = Campaign.objects.exclude(completed=None).values_list("pk", "changes")
    Pending.objects.bulk_create(Pending(campaign_id=pk, changes=changes) for pk, changes in completed)
    apps.get_model("annotation", "PackedEntries").objects.all().delete()  # They are packed again when needed.


class Migration(migrations.Migration):
    dependencies = [("annotation", "0004_release_coverage")]
    operations = [migrations.RunPython(describe_releases, migrations.RunPython.noop)]
