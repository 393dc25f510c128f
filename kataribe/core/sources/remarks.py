"""What readers tell the user about how files were understood. No Django here."""

from collections.abc import Callable, Iterable

_MOST_ITEMS = 30
_ITEM_CHARACTERS = 80


class Remarks:
    """A sentence is said once, with the items of every file."""

    def __init__(self) -> None:
        self._items: dict[str, dict[str, None]] = {}

    def add(self, template: str, items: Iterable[str]) -> None:
        """Add items to a sentence, which is marked as translatable and holds `{items}`."""
        for item in items:
            short = item if len(item) <= _ITEM_CHARACTERS else f"…{item[-_ITEM_CHARACTERS:]}"
            self._items.setdefault(template, {})[" ".join(short.split())] = None

    def render(self, translate: Callable[[str], str] = str) -> list[str]:
        return [
            translate(template).format(items=_listed(list(items))) for template, items in self._items.items()
        ]


def _listed(items: list[str]) -> str:
    more = len(items) - _MOST_ITEMS
    return ", ".join(items[:_MOST_ITEMS]) + (f" … (+{more})" if more > 0 else "")
