"""The review and the record, each as one HTML page, with no scripts and nothing to fetch."""

from dataclasses import dataclass

from pandemic_advisor.web import charts, templating
from pandemic_advisor.wording.names import seat_and_role
from pandemic_advisor.wording.review import record as record_story
from pandemic_advisor.wording.review import story
from pandemic_data.model.position import Phase, Position
from pandemic_search.coaching import explain
from pandemic_search.review.findings import FAULTS, Label, Review, Turn, Verdict
from pandemic_search.review.record import Record


@dataclass(frozen=True)
class _Paths:
    """One decision on the map."""

    position: Position
    played: tuple[explain.Leg, ...]
    better: tuple[explain.Leg, ...]

    @classmethod
    def of(cls, verdict: Verdict) -> "_Paths":
        position, better = verdict.position, verdict.best if verdict.cost else ()
        return cls(position, explain.legs(position, verdict.played), explain.legs(position, better))


def _tone(label: Label | None) -> str:
    return "bad" if label in FAULTS else "good" if label is Label.GOOD_FIND else "plain"


def _maps(turn: Turn) -> list[_Paths]:
    """The turn's actions, and any other decision in which a pawn moved or should have."""
    found = [_Paths.of(verdict) for verdict in turn.verdicts]
    moving = [paths for paths in found if paths.played or paths.better]
    still = [paths for paths in found if paths.position.phase is Phase.ACTIONS]
    return moving or still[:1] or [_Paths(turn.position, (), ())]


def _review(review: Review, live: bool) -> str:
    return templating.render(
        "review.html",
        review=review,
        live=live,
        story=story,
        tone=_tone,
        maps=_maps,
        seat_and_role=seat_and_role,
    )


def _record(record: Record, live: bool) -> str:
    ratings = [rating for _, rating in record.progress]
    line, low, high = (
        charts.points([min(max(rating.level + side * rating.margin, 0), 100) / 100 for rating in ratings])
        for side in (0, -1, 1)
    )
    band = [*high, *reversed(low)]
    return templating.render(
        "record.html", record=record, story=record_story, line=line, band=band, live=live
    )


def render(content: Review | Record, *, live: bool = False) -> str:
    """One that is opened from the `live` page has a way back to it."""
    return _record(content, live) if isinstance(content, Record) else _review(content, live)
