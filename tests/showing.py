"""Reading what a view prints."""

from io import StringIO

from pandemic_advisor.terminal.console import make_console


def printed(view, width=80, height=24, **options):
    # On an old Windows console, rich would take a column off the width.
    options = {"color_system": None, "legacy_windows": False, **options}
    console = make_console(file=StringIO(), width=width, height=height, **options)
    console.print(view)
    return console.file.getvalue()


def said(view):
    """The words alone, however they were wrapped."""
    return " ".join(printed(view, width=1000).split())
