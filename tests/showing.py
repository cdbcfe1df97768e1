"""Reading what a view prints."""

from io import StringIO

from pandemic_advisor.terminal.console import make_console


def printed(view, width=80, height=24, **options):
    console = make_console(file=StringIO(), width=width, height=height, **{"color_system": None, **options})
    console.print(view)
    return console.file.getvalue()


def said(view):
    """The words alone, however they were wrapped."""
    return " ".join(printed(view, width=1000).split())
