"""The ranked plans, one plan explained, and the table's own idea beside the best."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.text import Text

from pandemic_advisor.session.plan_list import Answer, Row, Sheet
from pandemic_advisor.terminal.views.layout import NARROW, Hanging
from pandemic_advisor.terminal.views.route import route_sentences
from pandemic_advisor.wording import text as words
from pandemic_advisor.wording.reasons import Topic, claims
from pandemic_advisor.wording.text import GOOD, QUIET, margin_words, percent, points, sentence
from pandemic_data.model.board import COLOR_OF, color_of
from pandemic_data.model.moves import Cure, Move
from pandemic_data.model.position import Phase, Position
from pandemic_search.advice import Followed
from pandemic_search.explain import Effects, effects, played, risk_of

GUTTER = 17  # the columns left of a plan, for its number and figures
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
        pen = f"bold {GOOD}" if self.best else "bold"
        label = Text(f"{row.number} ", pen)
        body = [Text(plan_words(row.plan.moves, self.position), "bold" if self.best else "")]
        body += [Text(row.reason, QUIET)] * self.reason
        about = "" if risk_of(self.position).exact else "~"
        figures = [
            Text(
                f"win {words.estimate(row.plan.win, row.win_margin) if self.best else percent(row.plan.win)}",
                pen,
            ),
            Text(f"outbreak {about}{percent(row.plan.outbreak)}"),
        ]
        if not self.best:
            figures.insert(1, Text(gap_words(row), QUIET))
        if options.max_width < NARROW or not self.reason:
            yield Hanging(label, body[0])
            yield Hanging("  ", Text("  ").join(figures))
            yield from (Hanging("  ", text) for text in body[1:])
            return
        lines = [line for text in body for line in text.wrap(console, options.max_width - GUTTER)]
        gutter = [label + figures[0], *(Text("  ") + figure for figure in figures[1:])]
        for left, right in zip_longest(gutter, lines, fillvalue=Text()):
            line = Text.assemble(left, " " * max(1, GUTTER - left.cell_len), right)
            line.rstrip()
            yield line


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
        if position.phase is Phase.INFECT and position.over_limit:
            yield Text("At the hand limit:", "bold")
        elif position.phase in _HEADINGS:
            yield Text(_HEADINGS[position.phase], "bold")
        for row in answer.rows:
            yield PlanView(row, position, best=row is best, reason=row is best or not self.brief)
        if close := [row for row in others if row.too_close]:
            numbers = words.listed(str(row.number) for row in (best, *close))
            yield Text(f"Plans {numbers} are too close to call.")
        if then := answer.after_shuffle:
            moves = words.moves_words(then.moves, position) if then.moves else "play no event"
            yield Text(f"After plan {best.number} and the shuffle: {moves}.")
        if self.route and (next_part := _next_part(answer)):
            yield Text.assemble(next_part, (f" (After plan {best.number}, if nobody stops to treat.)", QUIET))
        if self.route and answer.followed:
            yield followed_text(answer.followed)


def _next_part(answer: Answer) -> str | None:
    """The route's sentence for the colour that it works on next, after this turn."""
    route, now = answer.route, answer.position.turn_number
    if route is None:
        return None
    steps = [(handover.turn_number, COLOR_OF[handover.card]) for handover in route.handovers]
    steps += [(cure.turn_number, cure.color) for cure in route.cures]
    if not (ahead := sorted(step for step in steps if step[0] > now)):
        return None
    color = ahead[0][1]
    part = replace(
        route,
        cures=tuple(cure for cure in route.cures if cure.color is color),
        handovers=tuple(h for h in route.handovers if COLOR_OF[h.card] is color and h.turn_number > now),
    )
    return route_sentences(part, answer.position)[0]


def plan_words(moves: Sequence[Move], position: Position) -> str:
    if position.phase is not Phase.ACTIONS or not position.actions_left:
        return sentence(words.moves_words(moves, position)) if moves else "Play no event now"
    after = played(position, moves)
    unspent = moves and after.phase is Phase.ACTIONS and after.actions_left
    # A cure's cards are named only if the hand had others of the colour to choose from.
    others = {*position.current.hand, *after.current.hand}.difference(
        *(move.cards for move in moves if isinstance(move, Cure))
    )
    choice = any(color_of(card) in after.cured - position.cured for card in others)
    return sentence(words.moves_words(moves, position, cure_cards=choice)) + (", pass" if unspent else "")


def gap_words(row: Row) -> str:
    return f"gap {-100 * row.gap:z.1f} {margin_words(row.plan.margin)}"


def followed_text(followed: Followed) -> Text:
    return Text(
        f"Played to its end, the route wins {words.estimate(followed.win, followed.margin)} of the time "
        f"(an outbreak on the way: {words.estimate(followed.outbreak, followed.outbreak_margin)})."
    )


def verdict(row: Row, sheet: Sheet) -> str:
    """How this plan stands to the best one of the search that scored it."""
    if sheet.same(row.plan.moves, row.best.moves):
        return "This is the best plan found."
    number = sheet.number_of(row.best.moves)
    best = f"plan {number}" if number else "the best plan"
    best += f" (win {percent(row.best.win)}, outbreak {percent(row.best.outbreak)})"
    if row.too_close:
        return f"Too close to call against {best}."
    side = "behind" if row.gap > 0 else "ahead of"
    return f"{points(abs(row.gap))} {margin_words(row.plan.margin)} points {side} {best}."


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
