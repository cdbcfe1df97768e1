"""Certain wins, held to the plain rules: over every draw where that is small, and reshuffles elsewhere."""

import random
from dataclasses import replace
from functools import reduce
from itertools import combinations, permutations
from pathlib import Path

import pytest

from pandemic_data import rules
from pandemic_data.errors import IllegalError
from pandemic_data.formats.log import replay
from pandemic_data.model import decks
from pandemic_data.model import moves as m
from pandemic_data.model.board import (
    CITIES,
    COLOR_OF,
    EPIDEMIC,
    NEIGHBORS,
    REVEALED_CARDS,
    City,
    Color,
    Event,
    Strain,
    Unknown,
)
from pandemic_data.model.position import Cubes, Phase, Pile, Result
from pandemic_search.proofs.wins import Prover
from support import after, player, table

BLACK4 = "algiers baghdad moscow delhi"
OTHERS = {Color.BLUE, Color.RED, Color.YELLOW}
GAMES = sorted((Path(__file__).parents[2] / "advisor" / "games").glob("*.log"))


def draws(position, rng=None):
    """Each count and kind of epidemic. Which other cards come makes no difference: they are discarded."""
    cards = sorted(card for card in position.player_deck if isinstance(card, City))
    cards = [*(rng.sample(cards, len(cards)) if rng else cards), Unknown.ANY, Unknown.ANY]
    for count, chance in enumerate(decks.draw_odds(position)):
        if chance:
            strains = permutations(decks.strains_to_come(position), count)
            for epidemics in strains if position.ruleset.virulent else [(EPIDEMIC,) * count]:
                yield m.Draw((*epidemics, *cards[: 2 - count]))


def outcomes(position, rng=None):
    match position.phase:
        case Phase.ACTIONS:
            return [*draws(position, rng)]
        case Phase.EPIDEMIC_CARD:
            return [*map(m.EpidemicCard, sorted(decks.bottom_infections(position)))]
        case Phase.STRAIN:
            return [*map(m.StrainColor, decks.strain_candidates(position))]
    return [m.Infect((city,)) for city in sorted(decks.next_infections(position))]


def without_drawn_cards(position, hands):
    players = (replace(p, hand=hand) for p, hand in zip(position.players, hands, strict=True))
    return replace(position, players=tuple(players))


def advised_orders(position):
    """What comes of asking after the draw, and again once any Forecast has turned its cards up."""
    (line,) = Prover(position).lines()
    now = reduce(rules.apply, line, position)
    if now.phase is not Phase.ARRANGE:
        yield now
        return
    sure, possible = decks.reveal_range(now)
    for others in combinations(sorted(possible - sure), REVEALED_CARDS - len(sure)):
        seen = rules.apply(now, m.Reveal((*sorted(sure), *others)))
        ((order,),) = Prover(seen).lines()
        yield rules.apply(seen, order)


def next_turns(position, rng=None, reorders=False):
    """Every position in which the next turn can start or the game can end. With `rng`, one of them."""
    hands, number = [p.hand for p in position.players], position.turn_number
    waiting, seen = [rules.settle(position)], set()
    while waiting:
        now = waiting.pop()
        if now.result or now.turn_number > number:
            yield now
            continue
        found = outcomes(now, rng)
        assert found, "the deck ran out"
        for outcome in [rng.choice(found)] if rng else found:
            then = rules.settle(without_drawn_cards(rules.apply(now, outcome), hands))
            if then not in seen:
                seen.add(then)
                asks = reorders and then.phase is Phase.INFECT and now.phase is not Phase.INFECT
                waiting += advised_orders(then) if asks else [then]


def holds(position, turns, rng=None):
    """Whether these turns, played exactly as they stand, win whatever falls between them."""
    positions = {position}
    for turn in turns:
        try:
            ends = {reduce(rules.apply, turn.moves, start) for start in positions}
        except IllegalError:
            return False
        if turn is turns[-1]:
            return all(end.result is Result.WON for end in ends)
        positions = {start for end in ends for start in next_turns(end, rng, turn.reorders)}
        if any(start.result for start in positions):
            return False
    return False


def quickest(position):
    prover = Prover(position)
    return next(map(prover.prove, prover.lines()), None)


def next_player_cures(*hand, **fields):
    players = player("dispatcher", "lima", *hand), player("scientist", "cairo", BLACK4)
    return table(*players, **{"stations": "cairo", "cured": OTHERS, **fields})


def no_epidemic(**fields):
    return {"epidemics_drawn": 4, "piles": (Pile(6, 0),), **fields}


def test_a_cure_next_turn_is_certain_and_every_turn_is_given():
    position = next_player_cures(**no_epidemic(top=["paris london milan"]))
    proof = quickest(position)
    assert proof.certain and [turn.player for turn in proof.turns] == [0, 1]
    assert isinstance(proof.turns[1].moves[-1], m.Cure)
    assert holds(position, proof.turns)


def test_one_card_that_loses_is_enough_to_withhold_the_claim():
    fields = no_epidemic(outbreaks=7, cubes={"lima": 3}, top=["lima paris london milan essen madrid"])
    prover = Prover(next_player_cures(**fields))
    assert prover.lines() == [] and prover.prove(()) is None
    assert prover.prove([m.Treat(Color.YELLOW)]).certain


def test_an_event_that_spares_the_infection_step_is_played():
    fields = no_epidemic(outbreaks=7, cubes={"tokyo": 3}, top=["tokyo paris london milan"])
    position = next_player_cures("one-quiet-night", **fields)
    proof = quickest(position)
    assert m.OneQuietNight() in proof.turns[0].moves and holds(position, proof.turns)
    assert Prover(position).prove(()) is None
    assert Prover(after(position, "draw unknown unknown")).lines() == [(m.OneQuietNight(),)]


@pytest.mark.parametrize(
    ("full", "certain"), [("tokyo osaka seoul", True), ("tokyo osaka seoul manila", False)]
)
def test_a_forecast_is_planned_if_it_has_room_for_every_card_that_would_lose(full, certain):
    top = ["tokyo osaka seoul manila paris london milan"]
    position = next_player_cures(
        "forecast", **no_epidemic(outbreaks=7, cubes=dict.fromkeys(full.split(), 3), top=top)
    )
    proof = quickest(position)
    assert position.infection_rate == 3 and bool(proof) is certain
    if certain:
        assert proof.turns[0].reorders and holds(position, proof.turns)
        drawn = Prover(after(position, "draw unknown unknown"))
        assert drawn.lines() == [(m.Forecast(),)] and drawn.prove(()) is None


@pytest.mark.parametrize(("turns", "rate", "wanted"), [(2, 2, 6), (2, 3, 20), (3, 2, 2)])
def test_every_claim_that_needs_a_forecast_holds_against_all_draws(turns, rate, wanted):
    rng, claims = random.Random(turns), 0
    while claims < wanted:
        position = small_board(rng, turns)
        position = replace(position, ruleset=replace(position.ruleset, rates=(rate,) * 9))
        holder = replace(position.players[0], hand=(Event.FORECAST,))
        position = replace(position, players=(holder, *position.players[1:]))
        position = replace(position, player_deck=position.player_deck - {Event.FORECAST})
        if (proof := quickest(position)) and proof.turns[-2].reorders:
            claims += 1
            assert holds(position, proof.turns), position


def test_the_supply_of_cubes_counts():
    full = dict.fromkeys(["algiers", "baghdad", "moscow", "delhi", "tehran", "karachi", "riyadh"], 3)
    fields = no_epidemic(top=["cairo istanbul paris"])
    assert quickest(next_player_cures(cubes=full | {"mumbai": 1}, **fields))
    assert not quickest(next_player_cures(cubes=full | {"mumbai": 2}, **fields))


@pytest.mark.parametrize(("cards_left", "certain"), [(1, False), (2, True)])
def test_the_deck_must_last(cards_left, certain):
    assert bool(quickest(next_player_cures(cards_left=cards_left, epidemics_drawn=4))) is certain


def test_the_hand_limit_spares_the_cards_of_the_win():
    players = player("scientist", "lima", BLACK4, "paris london milan"), player("medic")
    position = after(
        table(*players, stations="bogota", cured=OTHERS, **no_epidemic()), "pass", "draw unknown unknown"
    )
    prover = Prover(position)
    (line,) = prover.lines()
    assert len(line) == 2 and all(COLOR_OF[move.card] is not Color.BLACK for move in line)
    assert prover.prove([m.Discard(0, City.DELHI), m.Discard(0, City.PARIS)]) is None


def test_a_card_that_the_table_was_not_shown_proves_nothing():
    players = player("medic"), player("scientist", "atlanta", "algiers baghdad moscow unknown")
    assert not quickest(table(*players, cured=OTHERS, **no_epidemic()))


def test_layers_that_are_a_guess_rule_nothing_out():
    fields = no_epidemic(outbreaks=7, cubes={"tokyo": 3}, top=["paris london milan"])
    assert quickest(next_player_cures(**fields))
    assert not quickest(next_player_cures(layers_known=False, **fields))


def virulent(position, strain, to_come):
    """The next epidemic is the last, and can only be one of `to_come`."""
    return replace(
        position,
        ruleset=replace(position.ruleset, virulent=True, epidemics=9 - len(to_come), rates=(2,) * 9),
        epidemics_drawn=8 - len(to_come),
        strain=strain,
        strain_cards=frozenset(Strain) - set(to_come),
    )


def test_a_strain_card_that_may_come_can_spoil_the_cure():
    position = next_player_cures(epidemics_drawn=3, piles=(Pile(4, 1),), bottom=["paris"])
    assert quickest(virulent(position, Color.RED, [Strain.COMPLEX_MOLECULAR_STRUCTURE]))
    assert not quickest(virulent(position, Color.BLACK, [Strain.COMPLEX_MOLECULAR_STRUCTURE]))


def small_board(rng, turns):
    """A win that is so many turns off, with few infection cards, all in one part of the map."""
    centre = rng.choice(CITIES)
    near = {centre, *NEIGHBORS[centre], *(far for city in NEIGHBORS[centre] for far in NEIGHBORS[city])}
    cards = rng.sample(sorted(near), min(len(near), 7))
    cards += rng.sample(sorted(set(CITIES) - set(cards)), 8 - len(cards))
    cubes = {(city, COLOR_OF[city]): rng.choice((0, 0, 1, 1, 2, 3)) for city in sorted(near)[:9]}
    color = COLOR_OF[centre]
    for city in rng.sample(sorted(set(CITIES) - near), rng.choice((0, 0, 5))):
        cubes[city, color] = min(3, 23 - sum(n for (_, c), n in cubes.items() if c is color))
    cubes = Cubes().updated({key: max(0, count) for key, count in cubes.items()})
    idle = [player("quarantine-specialist", rng.choice(cards)), player("medic", rng.choice(cards))]
    curer = player("scientist", rng.choice(NEIGHBORS[centre]), BLACK4)
    epidemics = rng.choice((0, 1, 1))
    position = table(
        *rng.sample(idle, turns - 1),
        curer,
        stations=[centre],
        cured=OTHERS,
        epidemics_drawn=4 - epidemics,
        piles=(Pile(rng.choice((4, 5)), epidemics),),
    )
    split = rng.randint(2, 4)
    return replace(
        position,
        ruleset=replace(position.ruleset, rates=(2,) * 9),
        actions_left=0,
        cubes=cubes,
        outbreaks=rng.randint(2, 7),
        infection_deck=(frozenset(cards[2 : 2 + split]), frozenset(cards[2 + split :])),
        infection_discard=frozenset(cards[:2]),
    )


def test_a_claim_is_made_just_when_a_search_of_all_draws_bears_it_out():
    rng, verdicts = random.Random(1), []
    for _ in range(60):
        position = small_board(rng, 2)
        route = quickest(replace(position, cubes=Cubes(), outbreaks=0))
        verdicts.append((quickest(position) is not None, holds(position, route.turns)))
    assert (True, False) not in verdicts
    assert verdicts.count((True, True)) >= 15 and verdicts.count((False, False)) >= 10
    assert verdicts.count((False, True)) <= 3


@pytest.mark.parametrize(("turns", "strain", "boards"), [(3, False, 25), (2, True, 60)])
def test_every_claim_holds_against_all_draws(turns, strain, boards):
    rng, claims = random.Random(turns), 0
    for _ in range(boards):
        position = small_board(rng, turns)
        if strain and position.piles[0].epidemics:
            (centre,) = position.stations
            position = virulent(position, COLOR_OF[centre], rng.sample(sorted(Strain), 2))
            position = replace(position, strain_cards=position.strain_cards, outbreaks=rng.randint(0, 4))
        if proof := quickest(position):
            claims += 1
            assert holds(position, proof.turns), position
    assert claims >= 4


def test_claims_in_played_games_hold_against_reshuffles_and_are_made_again():
    rng, claims = random.Random(0), 0
    for path in GAMES:
        starts = {
            step.before.turn_number: step.before for step in reversed(replay(path.read_text("utf-8")).steps)
        }
        for number in sorted(starts)[-3:]:
            if (proof := quickest(starts[number])) and len(proof.turns) > 1:
                claims += 1
                assert all(holds(starts[number], proof.turns, rng) for _ in range(30))
                end = reduce(rules.apply, proof.turns[0].moves, starts[number])
                assert len(quickest(next(next_turns(end, rng))).turns) < len(proof.turns)
    assert claims >= 3


def test_such_an_event_is_first_taken_back_from_the_discards():
    players = player("contingency-planner", "lima"), player("scientist", "cairo", BLACK4)
    fields = no_epidemic(outbreaks=7, cubes={"tokyo": 3}, top=["tokyo paris london milan"])
    position = table(*players, stations="cairo", cured=OTHERS, player_discard="one-quiet-night", **fields)
    proof = quickest(position)
    assert proof.turns[0].moves == (m.Store(Event.ONE_QUIET_NIGHT), m.OneQuietNight())
    assert holds(position, proof.turns)


def test_a_proof_plays_no_ban_in_a_step_that_is_already_skipped():
    position = replay(Path(__file__).with_name("ban-and-quiet-night.log").read_text("utf-8")).position
    assert Prover(position).lines() == [(m.CommercialTravelBan(), m.OneQuietNight())]
    skipped = Prover(rules.apply(position, m.OneQuietNight()))
    assert skipped.lines() == [()]
    assert m.CommercialTravelBan() in skipped.prove(()).turns[1].moves
