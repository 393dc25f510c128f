from typing import Any

from django.core.management.base import CommandParser

from annotation.predictions import from_chat, from_lexicon, importing
from crowd.campaigns import lifecycle
from kataribe.core.commands import KataribeCommand
from kataribe.core.errors import InputError
from kataribe.core.sources import NamedPath


class Command(KataribeCommand):
    help = "Store a model's probabilities, or labels with a confidence, for a campaign's tasks."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")
        parser.add_argument("file", type=NamedPath.typed, nargs="?")
        parser.add_argument("--lexicon", action="store_true", help="fill the gaps from the starter lexicon")
        parser.add_argument("--chat", action="store_true", help="fill the gaps by asking the chat server")

    def handle(self, *, name: str, file: NamedPath | None, lexicon: bool, chat: bool, **options: Any) -> None:
        if not (file or lexicon or chat):
            raise InputError("Name a file, or give --lexicon or --chat.")
        campaign_id = lifecycle.named(name).pk
        if file:
            self.report(importing.import_predictions, campaign_id=campaign_id, files=[file])
        if lexicon:
            self.report(from_lexicon.predict, campaign_id=campaign_id)
        if chat:
            self.report(from_chat.predict, campaign_id=campaign_id)
