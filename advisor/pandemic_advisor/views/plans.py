"""The ranked plans, one plan explained, and the table's own idea beside the best."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from pandemic_advisor.advice.reasons import Topic, claims
from pandemic_advisor.advice.sheet import Answer, Row, Sheet
from pandemic_advisor.views import words
from pandemic_advisor.views.layout import NARROW, Hanging
from pandemic_advisor.views.route import route_sentences
from pandemic_advisor.views.words import GOOD, QUIET, percent, points, sentence
from pandemic_data.position import Phase, Position
from pandemic_search.advice import Followed
from pandemic_search.explain import Effects, effects, played, risk_of

_HEADINGS = {
    Phase.EPIDEMIC: "Before you shuffle:",
    Phase.EPIDEMIC_CARD: "Before the second epidemic:",
    Phase.INFECT: "Before the next infection card:",
    Phase.FORECAST: "The Forecast:",
}


@dataclass(frozen=True)
class PlanView:
    row: Row
    position: Position
    best: bool = False
    reason: bool = True

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        row = self.row
        label = Text(f"{row.number} ", f"bold {GOOD}" if self.best else "bold")
        moves = Text(plan_words(row, self.position), "bold" if self.best else "")
        indent = " " * label.cell_len
        if options.max_width < NARROW:
            yield Hanging(label, moves)
            yield Hanging(indent, self._figures())
        else:
            yield Hanging(label, moves, self._figures())
        if self.reason:
            yield Hanging(indent, Text(row.reason, QUIET))

    def _figures(self) -> Text:
        row = self.row
        margin = f"±{points(row.win_margin)}" if self.best else f"{gap_words(row)}"
        about = "" if risk_of(self.position).exact else "~"
        return Text.assemble(
            (f"win {percent(row.plan.win)}", f"bold {GOOD}" if self.best else "bold"),
            (f" {margin}", QUIET),
            f"  outbreak {about + percent(row.plan.outbreak):>3}",
        )


@dataclass(frozen=True)
class PlansView:
    """`brief` keeps only the best plan's reason, for a screen that is short of rows."""

    answer: Answer
    route: bool = True
    brief: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        answer, position = self.answer, self.answer.position
        best, *others = answer.rows
        if answer.replaced:
            yield Text(f"More thought now prefers plan {best.number} to plan {answer.replaced}.", "bold")
        if position.phase in _HEADINGS:
            yield Text(_HEADINGS[position.phase], "bold")
        for row in answer.rows:
            yield PlanView(row, position, best=row is best, reason=row is best or not self.brief)
        if close := [row for row in others if row.too_close]:
            numbers = words.listed(str(row.number) for row in (best, *close))
            yield Text(f"Plans {numbers} are too close to call.")
        if then := answer.after_shuffle:
            moves = words.moves_words(then.moves, position) if then.moves else "play no event"
            yield Text(f"After plan {best.number} and the shuffle: {moves}.")
        if self.route and (route := answer.route) and route.cures:
            lines = route_sentences(route, position)[: len(route.cures)]
            lead = f"Route after plan {best.number}, if nobody stops to treat. "
            yield Text.assemble((lead, QUIET), " ".join(lines))
        if self.route and answer.followed:
            yield followed_text(answer.followed)


def plan_words(row: Row, position: Position) -> str:
    moves = row.plan.moves
    if position.phase is not Phase.ACTIONS:
        return sentence(words.moves_words(moves, position)) if moves else "Play no event now"
    after = played(position, moves)
    unspent = moves and after.phase is Phase.ACTIONS and after.actions_left
    return sentence(words.moves_words(moves, position)) + (", pass" if unspent else "")


def gap_words(row: Row) -> str:
    return f"({'-' if row.gap >= 0 else '+'}{points(abs(row.gap))} ±{points(row.plan.margin)})"


def followed_text(followed: Followed) -> Text:
    return Text(
        f"Followed through sampled draws, the route wins {words.estimate(followed.win, followed.margin)}; "
        f"an outbreak on the way: {words.estimate(followed.outbreak, followed.outbreak_margin)}."
    )


def verdict(row: Row, sheet: Sheet) -> str:
    """How this plan stands to the best one of the search that scored it."""
    if sheet.same(row.plan.moves, row.best.moves):
        return "This is the best plan found."
    number = sheet.number_of(row.best.moves)
    best = f"plan {number}" if number else "the best plan"
    best += f" (win {percent(row.best.win)}, outbreak {percent(row.best.outbreak)})"
    if abs(row.gap) <= row.plan.margin:
        return f"Too close to call against {best}."
    side = "behind" if row.gap > 0 else "ahead of"
    return f"{points(abs(row.gap))} ±{points(row.plan.margin)} points {side} {best}."


def idea_view(row: Row, sheet: Sheet) -> RenderableType:
    return Group(_alone(row, sheet, reason=True), Text(verdict(row, sheet)))


def why_view(row: Row, sheet: Sheet) -> RenderableType:
    facts = effects(sheet.position, row.plan.moves)
    said = claims(facts, row.plan.moves)
    parts = [_alone(row, sheet, reason=False)]
    for topic in Topic:
        lines = [claim.words for claim in said if claim.topic is topic]
        if topic is Topic.RISK:
            lines += _cities_at_risk(facts)
        if topic is Topic.CURES and row.meeting:
            lines.append(row.meeting)
        for i, line in enumerate(lines):
            parts.append(Hanging(Text(f"  {'' if i else topic:<6}", QUIET), sentence(line) + "."))
    return Group(*parts, Text(verdict(row, sheet)))


def _alone(row: Row, sheet: Sheet, *, reason: bool) -> RenderableType:
    return PlanView(row, sheet.position, best=sheet.same(row.plan.moves, row.best.moves), reason=reason)


def _cities_at_risk(facts: Effects) -> Iterator[str]:
    if facts.risk_after is None:
        return
    before, after = facts.risk_before.cities, facts.risk_after.cities
    changes = [
        f"{words.name(city, facts.after)} {percent(before.get(city, 0))} → {percent(after.get(city, 0))}"
        for city in {**before, **after}
        if abs(before.get(city, 0) - after.get(city, 0)) >= 0.01
    ]
    if changes:
        yield ", ".join(changes[:4])
    left = [f"{words.name(city, facts.after)} {percent(p)}" for city, p in after.items() if p >= 0.01]
    if left:
        yield f"still at risk: {', '.join(left[:4])}"
