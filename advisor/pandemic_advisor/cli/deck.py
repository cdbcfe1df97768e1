"""The command that shows the two decks."""

import json

from pandemic_advisor.cli.options import File, Json, NamesFile
from pandemic_data.formats import files
from pandemic_data.formats.names import STANDARD


def deck(file: File, as_json: Json = False, names: NamesFile = None) -> None:
    """The infection deck by layers, each card's chances, and the next epidemic."""
    position = files.position_of(files.load(file, files.load_names(names) if names else STANDARD))
    if as_json:
        from pandemic_advisor.json_output.risk import deck_json

        print(json.dumps(deck_json(position)))
    else:
        from pandemic_advisor.terminal.console import make_console
        from pandemic_advisor.terminal.views.deck import DeckView

        make_console().print(DeckView(position))
