"""The usual ways to pick: a card, a seat, a number, several cards, a set of cards, and cubes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from pandemic_advisor.web.menus.menu import Action, Button, Group, Menu
from pandemic_advisor.wording.names import name, seat_name
from pandemic_advisor.wording.text import sentence
from pandemic_data.model.board import (
    CITIES,
    COLOR_OF,
    COLORS,
    MAX_CUBES,
    City,
    Color,
    DrawnCard,
    Epidemic,
    Unknown,
    color_of,
)
from pandemic_data.model.position import Cubes, Position

AnyCard = TypeVar("AnyCard", bound=DrawnCard)


def card_button(position: Position, card: DrawnCard, does: Action, note: str = "") -> Button:
    label = name(card, position)
    if isinstance(card, Unknown):
        label = f"Hidden {name(color, position)}" if (color := color_of(card)) else "Hidden card"
    return Button(label, does, note, card, main=isinstance(card, Epidemic))


def seat_button(position: Position, seat: int, does: Action, note: str = "") -> Button:
    return Button(seat_name(position, seat), does, note, position.players[seat].role)


def cards_group(
    position: Position, cards: Iterable[AnyCard], then: Callable[[AnyCard], Action], title: str = ""
) -> Group:
    """Cities first, by colour and name."""

    def order(card: DrawnCard) -> tuple[bool, int, str]:
        color = color_of(card)
        return isinstance(card, Unknown), COLORS.index(color) if color else len(COLORS), name(card, position)

    buttons = [card_button(position, card, then(card)) for card in sorted(cards, key=order)]
    return Group(title, buttons, on_map=True)


def choose_card(
    position: Position, title: str, cards: Iterable[AnyCard], then: Callable[[AnyCard], Action]
) -> Action:
    return lambda: Menu(title, [cards_group(position, cards, then)])


def choose_seat(position: Position, title: str, then: Callable[[int], Action]) -> Action:
    seats = range(len(position.players))
    return lambda: Menu(title, [Group("", [seat_button(position, seat, then(seat)) for seat in seats])])


def choose_number(title: str, numbers: Iterable[int], then: Callable[[int], Action]) -> Action:
    return lambda: Menu(title, [Group("", [Button(str(number), then(number)) for number in numbers])])


def choose_several(
    position: Position,
    count: int,
    title: Callable[[int], str],
    options: Callable[[tuple[AnyCard, ...]], Iterable[AnyCard]],
    then: Callable[[tuple[AnyCard, ...]], Action],
    picked: tuple[AnyCard, ...] = (),
) -> Menu:
    """One card after another. `title` is given how many are picked, and `options` the cards picked."""

    def pick(card: AnyCard) -> Action:
        more = (*picked, card)
        if len(more) == count:
            return then(more)
        return partial(choose_several, position, count, title, options, then, more)

    return Menu(title(len(picked)), [cards_group(position, options(picked), pick)], picked=picked)


def switch_cards(
    position: Position,
    title: str,
    options: Iterable[AnyCard],
    chosen: tuple[AnyCard, ...],
    line: Callable[[tuple[AnyCard, ...]], str],
) -> Menu:
    """A set of cards, each switched on or off. Hidden cards can only be added, as there may be several."""
    again = partial(partial, switch_cards, position, title, options, line=line)

    def switch(card: AnyCard) -> Action:
        if card in chosen and not isinstance(card, Unknown):
            return again(tuple(each for each in chosen if each is not card))
        return again((*chosen, card))

    group = cards_group(position, options, switch)
    switches = [
        b if isinstance(b.thing, Unknown) else replace(b, chosen=b.thing in chosen) for b in group.buttons
    ]
    ends = [Button("Done", line(chosen), main=True), Button("Clear", again(()))]
    return Menu(
        title,
        [Group("", ends), replace(group, buttons=switches)],
        picked=[card for card in chosen if isinstance(card, Unknown)],
    )


def cubes_group(position: Position, cubes: Cubes, then: Callable[[City, Color, int], Action]) -> Group:
    """Every city with its cubes, each leading to the counts that it could have."""

    def counts(city: City) -> Menu:
        groups = [
            Group(
                sentence(name(color, position)),
                [
                    Button(
                        str(count),
                        then(city, color, count),
                        thing=color,
                        meaning=str(count),
                        chosen=count == cubes[city, color],
                    )
                    for count in range(MAX_CUBES + 1)
                ],
            )
            for color in sorted(COLORS, key=lambda color: color is not COLOR_OF[city])
        ]
        return Menu(f"Cubes in {name(city, position)}", groups)

    def now(city: City) -> str:
        here = cubes.at(city).items()
        return " ".join(
            str(n) if color is COLOR_OF[city] else f"+{n} {name(color, position)}" for color, n in here
        )

    cities = sorted(CITIES, key=lambda city: name(city, position))
    buttons = [card_button(position, city, partial(counts, city), now(city)) for city in cities]
    return Group("", buttons, on_map=True)
