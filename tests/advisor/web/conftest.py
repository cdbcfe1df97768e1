import pytest

from pandemic_advisor.web import sharing
from pandemic_advisor.web.addresses import LOOPBACK


@pytest.fixture
def shared(prompt):
    """Like `prompt`, with the game shared on the loopback address: it gains `.url` and `.server`."""
    opened = []

    def share(*lines, **options):
        table = prompt(*lines, **options)
        sharing.attach(table.session, LOOPBACK)
        table.enter("share")
        table.server = table.session.sharing.server
        (table.url,) = table.server.urls
        opened.append(table)
        return table

    yield share
    for table in opened:
        table.session.sharing.stop()
    for table in opened:
        table.server.wait()
