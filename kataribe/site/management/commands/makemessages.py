from django.core.management.commands import makemessages

_ERRORS = ("InputError", "EncodingError", "MissingColumnsError", "TableSyntaxError")
_MARKERS = (*_ERRORS, "error", "translatable", "message")


class Command(makemessages.Command):
    """This also collects the messages that are translated later than they are made."""

    xgettext_options = [*makemessages.Command.xgettext_options, *(f"--keyword={name}" for name in _MARKERS)]
