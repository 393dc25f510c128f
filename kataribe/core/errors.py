"""The one exception that users read. It imports no Django, so the pure packages raise it too."""

from collections.abc import Callable


def translatable(message: str) -> str:
    """Mark a message for the catalogue without translating it yet."""
    return message


class InputError(ValueError):
    """Something a user gave cannot be used. The template is kept apart so that a page can translate it."""

    def __init__(
        self, template: str, /, *, source: str = "", row: int | None = None, **values: object
    ) -> None:
        super().__init__(template)
        self.template = template
        self.source = source
        self.row = row
        self.values = values

    def render(self, translate: Callable[[str], str] = str) -> str:
        values = {name: _shorten(str(value)) for name, value in self.values.items()}
        cause = translate(self.template).format(**values)
        if self.row is not None:
            place = translate(translatable("{source}, row {row}")).format(source=self.source, row=self.row)
            return f"{place}: {cause}"
        return f"{self.source}: {cause}" if self.source else cause

    def __str__(self) -> str:
        return self.render()


def _shorten(text: str, limit: int = 200) -> str:
    return text if len(text) <= limit else text[:limit] + "…"
