"""The reply to "what should we do?" or to another question: numbered plans, which each front end lays out."""

from dataclasses import dataclass, field

from pandemic_advisor.wording.advice import plans
from pandemic_advisor.wording.advice.reasons import Explanation
from pandemic_advisor.wording.advice.risks import LEAST_LOSS
from pandemic_advisor.wording.advice.route import news
from pandemic_advisor.wording.text import moves_words, percent
from pandemic_data.model.position import Phase, Position
from pandemic_search.advice import Followed, Plan
from pandemic_search.coaching.comparison import Option
from pandemic_search.coaching.continuation import Expectation
from pandemic_search.coaching.explain import Leg, legs
from pandemic_search.coaching.followed_route import Guidance
from pandemic_search.coaching.shortlist import within_margin
from pandemic_search.routes.cure_odds import can_be_won
from pandemic_search.routes.route import Route

_LEAST_GAP, _MATTERS = 0.009, 0.02


@dataclass(frozen=True)
class Row:
    number: int
    plan: Plan
    option: Option
    gap: float  # to plan 1; `plan.margin` is its margin
    explanation: Explanation = field(default_factory=Explanation)
    win_margin: float = 0.0  # of plan 1's own chance
    label: str = ""  # which side of a question it stands for
    own: bool = False  # the table's idea, and not advice

    @property
    def chance(self) -> float:
        """The figure that people read: certain only if proved, and never above that of lasting the turn."""
        after = self.option.facts.after
        if after.result or self.plan.certain:
            return self.plan.chance
        return min(max(self.plan.chance, 0.001 * can_be_won(after)), 0.999, 1 - self.option.end.loss)

    @property
    def too_close(self) -> bool:
        return too_close(self.gap, self.plan.margin)

    @property
    def as_good(self) -> bool:
        """After a short search a wide gap can be too close to call, but it still matters."""
        return self.number > 1 and self.too_close and self.gap < _MATTERS

    @property
    def odds(self) -> str:
        """A plan that is tied with the first has no figure of its own."""
        return "as good" if self.as_good else percent(self.chance)

    @property
    def outbreak(self) -> str:
        return self._marked(self.option.end.outbreak)

    @property
    def loss(self) -> str:
        """The chance of losing this turn, if it is worth a word."""
        return (
            self._marked(self.option.end.loss)
            if self.option.end.loss >= LEAST_LOSS and not self.plan.certain
            else ""
        )

    @property
    def risk(self) -> str:
        return f"outbreak {self.outbreak}" + f", loss {self.loss}" * bool(self.loss)

    @property
    def words(self) -> str:
        before, after = self.option.facts.before, self.option.facts.after
        unfinished = after.phase is Phase.ARRANGE and before.phase is Phase.ACTIONS and after.actions_left
        return plans.plan_words(self.plan.moves, before) + ", then ask again" * bool(unfinished)

    @property
    def point(self) -> str:
        return self.explanation.point

    @property
    def price(self) -> str:
        return self.explanation.price

    @property
    def events(self) -> str:
        return self.explanation.events

    @property
    def reason(self) -> str:
        return str(self.explanation)

    @property
    def promises(self) -> tuple[Expectation, ...]:
        return self.explanation.promises

    def _marked(self, chance: float) -> str:
        """`~` marks an estimate, and `≤` a risk that an order still to be chosen can lower."""
        facts = self.option.facts
        ordering = chance and facts.after.phase is Phase.ARRANGE
        estimated = facts.before.doubts or self.option.end.sampled
        return ("≤" if ordering else "~" if estimated else "") * (chance >= 0.01) + percent(chance)


def too_close(gap: float, margin: float) -> bool:
    """Within the sampling error, or too small to show in whole percents."""
    return within_margin(gap, max(margin, _LEAST_GAP))


@dataclass(frozen=True)
class Answer:
    position: Position
    rows: tuple[Row, ...]  # best first, numbered from 1
    level: int | None
    depth: int = 0
    positions: int = 0
    text: str = ""  # the answer to a question, whose options the rows are
    obvious: tuple[Option, ...] = ()  # lines that do an obvious thing which plan 1 passes over
    guidance: Guidance | None = None  # what comes after plan 1
    renumbered: bool = False  # a number now stands for other moves than when this position was last asked
    followed: Followed | None = None  # how the route fares, if it wins
    after_shuffle: Plan | None = None  # what follows plan 1, once Intensify is done

    @property
    def best(self) -> Row:
        return self.rows[0]

    @property
    def route(self) -> Route | None:
        """It starts with plan 1."""
        return self.guidance.route if self.guidance else None

    @property
    def steps(self) -> tuple[Expectation, ...]:
        """The route's hand-overs and cures in the coming round."""
        return self.guidance.steps if self.guidance else ()

    @property
    def heading(self) -> str:
        if self.text:
            return ""
        notice = "More thought has changed the list: go by these numbers." if self.renumbered else ""
        return f"{notice} {plans.heading(self.position)}".strip()

    @property
    def news(self) -> tuple[str, ...]:
        """What has changed since the last turn, and what comes next."""
        notes = []
        if (then := self.after_shuffle) and then.moves and not self.best.events:
            notes.append(f"After plan 1 and the shuffle: {moves_words(then.moves, self.position)}.")
        return (*notes, *(news(self.guidance) if self.guidance else ()))

    @property
    def odds(self) -> str:
        """Whose chances these are."""
        return f"Odds for {plans.table_words(self.level)}." if self.level else "Odds if the advisor plays on."

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.news, self.odds)

    def path(self) -> tuple[Leg, ...]:
        """Each leg that a pawn travels in plan 1."""
        return legs(self.position, self.best.plan.moves)
