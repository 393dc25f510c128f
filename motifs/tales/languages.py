"""How a page names and marks the language of a text, which is stored as its file or its user gave it."""

from django.conf import global_settings
from django.utils.translation import gettext


def name(language: str) -> str:
    """Return a language's name in the reader's language, or its code if Django has no name for it."""
    known = dict(global_settings.LANGUAGES)
    return gettext(known[language]) if language in known else language


def tag(language: str) -> str:
    """Return the BCP 47 tag for a `lang` attribute, such as av for ava. An unknown language has none."""
    import langcodes  # Only pages need it, and it is slow to load.

    return langcodes.standardize_tag(language) if langcodes.tag_is_valid(language) else ""
