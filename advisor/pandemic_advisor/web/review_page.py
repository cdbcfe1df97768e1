"""The review as one HTML page, with no scripts and nothing to fetch."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from pandemic_advisor.web import drawing
from pandemic_advisor.wording import story, text
from pandemic_data.model.board import color_of
from pandemic_data.model.position import Phase
from pandemic_search.review.findings import FAULTS, Label, Review, Turn

_TEMPLATES = Environment(
    loader=PackageLoader("pandemic_advisor.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _tone(label: Label | None) -> str:
    return "bad" if label in FAULTS else "good" if label is Label.GOOD_FIND else "plain"


def _maps(turn: Turn) -> list[drawing.Paths]:
    """The turn's actions, and any other decision in which a pawn moved or should have."""
    found = [drawing.Paths.of(verdict) for verdict in turn.verdicts]
    moving = [paths for paths in found if paths.played or paths.better]
    still = [paths for paths in found if paths.position.phase is Phase.ACTIONS]
    return moving or still[:1] or [drawing.Paths(turn.position, [], [])]


_TEMPLATES.globals.update(story=story, words=text, drawing=drawing, color_of=color_of, tone=_tone, maps=_maps)
_TEMPLATES.filters["named"] = text.name


def render(review: Review) -> str:
    return _TEMPLATES.get_template("page.html").render(review=review)
