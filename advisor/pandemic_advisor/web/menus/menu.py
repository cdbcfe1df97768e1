"""A tree of menus, made only as far as it is followed. A tap is a path of keys from its root."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from typing import TypeVar

from pandemic_advisor.wording.names import name, seat_name
from pandemic_data.formats.notation import format_entry
from pandemic_data.model.board import COLORS, Color, DrawnCard, Epidemic, Role, Unknown, color_of, slug
from pandemic_data.model.entries import Entry
from pandemic_data.model.position import Position

Thing = DrawnCard | Role | Color
AnyCard = TypeVar("AnyCard", bound=DrawnCard)

MOST_IN_A_LIST = 9  # more cities than this are sorted into a column for each colour


class Place(StrEnum):
    """Where on the page a group of buttons stands."""

    PAD = "pad"
    HEADING = "heading"  # beside the menu's title
    ADVICE = "advice"
    PLANS = "plans"  # one group under each plan


@dataclass(frozen=True)
class Button:
    label: str
    does: "Action"
    note: str = ""
    thing: Thing | None = None  # what it stands for, which gives its colour or pawn
    chosen: bool | None = None  # None unless it is a switch
    main: bool = False
    asks: bool = False  # its line is a question, which is answered on the advice tab
    meaning: str = ""  # what its line stands for, if that can change while the game does not

    @property
    def key(self) -> str:
        """What tells it from the rest of its menu: its line, or else what it stands for."""
        if isinstance(self.does, str):
            return f"{self.does}: {self.meaning}" if self.meaning else self.does
        return slug(self.thing) if self.thing else self.label


@dataclass(frozen=True)
class Group:
    title: str
    buttons: Sequence[Button]
    on_map: bool = False  # its cities may be tapped on the map as well
    place: Place = Place.PAD

    @property
    def columns(self) -> dict[Color, list[Button]]:
        """Its cities by colour, if there are too many for one list."""
        colors = [(_city_color(button), button) for button in self.buttons]
        if sum(color is not None for color, _ in colors) <= MOST_IN_A_LIST:
            return {}
        return {color: [button for each, button in colors if each is color] for color in COLORS}

    @property
    def listed(self) -> Sequence[Button]:
        """The buttons that are in no column."""
        return [b for b in self.buttons if not _city_color(b)] if self.columns else self.buttons


def _city_color(button: Button) -> Color | None:
    return None if isinstance(button.thing, Role | Color | Unknown | None) else color_of(button.thing)


@dataclass(frozen=True)
class Menu:
    title: str
    groups: Sequence[Group] = ()
    note: str = ""
    picked: Sequence[DrawnCard] = ()  # so far, for an entry of several cards
    stays: bool = False  # it comes back after an entry made from it, for a run of such entries

    @property
    def buttons(self) -> Iterator[Button]:
        return (button for group in self.groups for button in group.buttons)

    def at(self, place: str) -> list[Group]:
        return [group for group in self.groups if group.place == place and group.buttons]

    def plus(self, *groups: Group) -> "Menu":
        return replace(self, groups=(*self.groups, *groups))


Action = str | Callable[[], Menu]  # the line to enter, or what makes the next menu


class NotOfferedError(LookupError):
    """A path with a key that its menu does not have."""


@dataclass(frozen=True)
class Reached:
    """Where a path leads. With a `line` to enter, `path` is where to go on from afterwards."""

    menu: Menu
    path: tuple[str, ...]
    line: str | None = None
    asks: bool = False


def follow(root: Menu, path: Sequence[str]) -> Reached:
    menu, stay = root, 0
    for depth, key in enumerate(path, 1):
        button = next((button for button in menu.buttons if button.key == key), None)
        if button is None or (isinstance(button.does, str) and depth < len(path)):
            raise NotOfferedError(key)
        if isinstance(button.does, str):
            return Reached(menu, tuple(path[:stay]), button.does, button.asks)
        menu = button.does()
        stay = depth if menu.stays else stay
    return Reached(menu, tuple(path))


def entering(position: Position, *entries: Entry) -> str:
    return " ".join(format_entry(entry, position) for entry in entries)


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
