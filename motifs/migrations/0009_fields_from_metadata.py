"""The place, narrator and the like that tales kept as metadata become their fields."""

from typing import Any

from django.db import migrations

from motifs.tales import dates, fields, headings


def lift_fields(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    tales, value = (
        apps.get_model("motifs", "Tale").objects.using(database),
        apps.get_model("motifs", "FieldValue"),
    )
    for pk in list(tales.values_list("pk", flat=True)):
        tale = tales.get(pk=pk)
        lifted, tale.metadata = headings.lift(tale.metadata, {})
        vars(tale).update(lifted, position=pk)
        tale.earliest, tale.latest = dates.understand(tale.date) or (None, None)
        tale.save()
        value.objects.using(database).bulk_create(value(None, *row) for row in fields.rows(tale))


class Migration(migrations.Migration):
    dependencies = [("motifs", "0008_tale_fields")]
    operations = [migrations.RunPython(lift_fields, migrations.RunPython.noop)]
