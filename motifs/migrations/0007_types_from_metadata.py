"""The types that tales kept as metadata wait as unknown codes, and become labels with the catalogue."""

from typing import Any

from django.db import migrations

from motifs.index import type_codes


def note_types(apps: Any, schema_editor: Any) -> None:
    tales = apps.get_model("motifs", "Tale").objects.using(schema_editor.connection.alias)
    for pk, metadata, waiting in list(tales.values_list("pk", "metadata", "unknown_codes")):
        # A type in a column of motifs has waited as it was typed.
        known = [
            (type_codes.is_named(code) and type_codes.parse(code)) or code for code in waiting.splitlines()
        ]
        if (codes := "\n".join(dict.fromkeys([*known, *type_codes.in_metadata(metadata)]))) != waiting:
            tales.filter(pk=pk).update(unknown_codes=codes)


class Migration(migrations.Migration):
    dependencies = [("motifs", "0006_tale_types")]
    operations = [migrations.RunPython(note_types, migrations.RunPython.noop)]
