"""Adding, correcting and removing a tale's translations."""

from django.db import transaction

from kataribe.core.errors import InputError
from kataribe.core.languages import base_language
from motifs.models import Tale
from motifs.review import decisions
from motifs.tales import editing, translations


@transaction.atomic
def change(tale_id: int, heading: str, language: str, text: str) -> None:
    """Replace the translation under `heading`. No heading adds one, and no text removes it."""
    tale = decisions.lock(tale_id)
    known = translations.of(tale.translation, tale.metadata)
    old, metadata = known.pop(heading, None), dict(tale.metadata)
    english = "" if heading == translations.ENGLISH else tale.translation
    if old:
        metadata.pop(heading, None)
    if text:
        if not (code := translations.language(language)):
            raise InputError(
                "“{name}” is not a known language. Give its code, such as de or ddo.", name=language
            )
        if not old or old.language != code:
            heading = translations.ENGLISH if base_language(code) == "en" else f"translation ({code})"
            if any(
                each.text != text for name, each in known.items() if each.language == code or name == heading
            ):
                raise InputError("The tale already has a translation into this language. Edit that one.")
        if heading == translations.ENGLISH:
            english = text
        else:
            metadata[heading] = text
    editing.correct(tale_id, translation=english, metadata=metadata)
    Tale.objects.filter(pk=tale_id).update(problem="")  # The next run may be able to read it.
