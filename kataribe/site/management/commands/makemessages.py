from django.core.management.commands import makemessages


class Command(makemessages.Command):
    """Also collects the messages that Django-free code raises untranslated."""

    xgettext_options = [
        *makemessages.Command.xgettext_options,
        *(
            f"--keyword={name}"
            for name in (
                "InputError",
                "MissingColumnsError",
                "TableSyntaxError",
                "error",
                "translatable",
                "message",
            )
        ),
    ]
