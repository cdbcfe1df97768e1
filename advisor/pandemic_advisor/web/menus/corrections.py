"""Making the program agree with the table, which is also the way to catch up after untyped turns."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from pandemic_advisor.web.menus.cards import unseen
from pandemic_advisor.web.menus.menu import (
    Action,
    AnyCard,
    Button,
    Group,
    Menu,
    card_button,
    cards_group,
    choose_card,
    choose_number,
    choose_seat,
    choose_several,
    entering,
)
from pandemic_advisor.wording.names import name, seat_name
from pandemic_advisor.wording.text import sentence
from pandemic_data.model import decks
from pandemic_data.model import entries as e
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    ACTIONS_PER_TURN,
    CITIES,
    COLOR_OF,
    COLORS,
    EPIDEMIC,
    MAX_CUBES,
    MAX_OUTBREAKS,
    City,
    DrawnCard,
    HandCard,
    Role,
    Unknown,
)
from pandemic_data.model.position import Phase, Position

_SKIPS = {
    Phase.ACTIONS: (e.Skippable.DRAW, "Skip the draw"),
    Phase.EPIDEMIC_CARD: (e.Skippable.EPIDEMIC, "Skip the bottom card"),
    Phase.INFECT: (e.Skippable.INFECT, "Skip the infections"),
}


def corrections(position: Position) -> Menu:
    enter = partial(entering, position)
    cards = position.ruleset.cards

    def cities(title: str, now: Iterable[City], entry: Callable[[tuple[City, ...]], e.Entry]) -> Button:
        return Button(title, partial(switch_cards, position, title, CITIES, tuple(sorted(now)), entry))

    def count(title: str, now: int, most: int, entry: Callable[[int], e.Entry]) -> Button:
        return Button(title, choose_number(title, range(most + 1), lambda n: enter(entry(n))), f"now {now}")

    def pawn(seat: int) -> Action:
        return choose_card(position, "Where is it?", CITIES, lambda city: enter(e.SetPawn(seat, city)))

    def turn(seat: int) -> Action:
        left = range(ACTIONS_PER_TURN, -1, -1)
        return choose_number("Actions left", left, lambda actions: enter(e.SetTurn(seat, actions)))

    def hand(seat: int) -> Action:
        title, held = f"{seat_name(position, seat)}'s hand", position.players[seat].hand
        options: list[HandCard] = [*cards, *Unknown]
        return partial(switch_cards, position, title, options, held, partial(e.SetHand, seat))

    discards = tuple(sorted(position.player_discard))
    on_board = [
        Button("Cubes", partial(_cubes, position)),
        Button("Pawns", choose_seat(position, "Whose pawn?", pawn)),
        cities("Stations", position.stations, e.SetStations),
        Button("Cures", partial(_cures, position)),
        count("Outbreaks", position.outbreaks, MAX_OUTBREAKS, e.SetOutbreaks),
        Button("Whose turn", choose_seat(position, "Whose turn is it?", turn)),
    ]
    in_decks = [
        Button("Hands", choose_seat(position, "Whose hand?", hand)),
        count("Epidemics drawn", position.epidemics_drawn, position.epidemics, e.SetEpidemicsDrawn),
        count("Player deck", position.cards_left, position.ruleset.deck_size, e.SetCardsLeft),
        Button(
            "Player discards",
            partial(switch_cards, position, "Player discards", cards, discards, e.SetPlayerDiscard),
        ),
        cities("Infection discards", position.infection_discard, e.SetInfectionDiscard),
        cities("Removed infections", decks.removed_infections(position), e.SetInfectionRemoved),
    ]
    if position.events and position.seat(Role.CONTINGENCY_PLANNER) is not None:
        events = cards_group(position, position.ruleset.events, lambda event: enter(e.SetStored(event)))
        nothing = Group("", [Button("None", enter(e.SetStored(None)))])
        in_decks.append(Button("Stored event", partial(Menu, "Stored event", [events, nothing])))
    groups = [Group("Board", on_board), Group("Cards", in_decks), Group("This step", _this_step(position))]
    return Menu("What differs on the table?", groups, stays=True)


def _this_step(position: Position) -> list[Button]:
    """For a deck that was shuffled or cut wrongly, or a step that the table forgot."""

    def forced(outcome: m.Outcome) -> str:
        return entering(position, e.Forced(outcome))

    def drawn(picked: tuple[DrawnCard, ...]) -> list[DrawnCard]:
        return [EPIDEMIC, *unseen(position, picked)]

    anywhere = partial(choose_card, position, "Which card came?", CITIES)
    other: dict[Phase, Action] = {
        Phase.ACTIONS: lambda: choose_several(
            position, 2, lambda n: f"Card {n + 1} of 2 drawn", drawn, lambda cards: forced(m.Draw(cards))
        ),
        Phase.EPIDEMIC_CARD: anywhere(lambda city: forced(m.EpidemicCard(city))),
        Phase.INFECT: anywhere(lambda city: forced(m.Infect((city,)))),
    }
    if position.phase not in _SKIPS:
        return []
    step, label = _SKIPS[position.phase]
    return [
        Button("A card that is not offered", other[position.phase]),
        Button(label, entering(position, e.Skip(step))),
    ]


def _cubes(position: Position) -> Menu:
    def counts(city: City) -> Menu:
        groups = [
            Group(
                sentence(name(color, position)),
                [
                    Button(
                        str(count),
                        entering(position, e.SetCubes(city, color, count)),
                        thing=color,
                        chosen=count == position.cubes[city, color],
                    )
                    for count in range(MAX_CUBES + 1)
                ],
            )
            for color in sorted(COLORS, key=lambda color: color is not COLOR_OF[city])
        ]
        return Menu(f"Cubes in {name(city, position)}", groups)

    def now(city: City) -> str:
        cubes = position.cubes.at(city).items()
        return " ".join(
            str(n) if color is COLOR_OF[city] else f"+{n} {name(color, position)}" for color, n in cubes
        )

    cities = sorted(CITIES, key=lambda city: name(city, position))
    buttons = [card_button(position, city, partial(counts, city), now(city)) for city in cities]
    return Menu("Cubes in which city?", [Group("", buttons, on_map=True)], stays=True)


def _cures(position: Position) -> Menu:
    buttons = [
        Button(
            sentence(name(color, position)),
            entering(position, e.SetCured(tuple(c for c in COLORS if c in position.cured ^ {color}))),
            thing=color,
            chosen=color in position.cured,
        )
        for color in COLORS
    ]
    return Menu("Which colours are cured?", [Group("", buttons)], stays=True)


def switch_cards(
    position: Position,
    title: str,
    options: Iterable[AnyCard],
    chosen: tuple[AnyCard, ...],
    entry: Callable[[tuple[AnyCard, ...]], e.Entry],
) -> Menu:
    """A set of cards, each switched on or off. Hidden cards can only be added, as there may be several."""
    again = partial(partial, switch_cards, position, title, options, entry=entry)

    def switch(card: AnyCard) -> Action:
        if card in chosen and not isinstance(card, Unknown):
            return again(tuple(each for each in chosen if each is not card))
        return again((*chosen, card))

    group = cards_group(position, options, switch)
    switches = [
        b if isinstance(b.thing, Unknown) else replace(b, chosen=b.thing in chosen) for b in group.buttons
    ]
    ends = [Button("Done", entering(position, entry(chosen)), main=True), Button("Clear", again(()))]
    return Menu(
        title,
        [Group("", ends), replace(group, buttons=switches)],
        picked=[card for card in chosen if isinstance(card, Unknown)],
    )
