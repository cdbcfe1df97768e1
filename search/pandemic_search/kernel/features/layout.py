"""The network's inputs: every feature by name, in the order of its column.

A position is a block of features for each colour, for each seat and for the whole game. Each line below takes
the next columns of its block, and `put` refuses to compile a write of another length. Weights are loaded by
these names, so a new feature may go anywhere, and one whose meaning changes needs a new name.

The scales and thresholds in the formulas only bring each feature near the range 0 to 2.
"""

from pandemic_data.model.board import CITIES, MAX_OUTBREAKS, Event, Role, Strain
from pandemic_search.kernel.rules.board import COLOR_COUNT, MAX_SEATS

FEATURES = 128  # room in a block
PLAYER_BLOCKS = COLOR_COUNT  # the first seat's block, after those of the colours
GAME_BLOCK = PLAYER_BLOCKS + MAX_SEATS
BLOCKS = GAME_BLOCK + 1

STEPS = 5  # Infect steps looked at. "Now" is the first, "following" the second, and "soon" all of them
TURN_MARKS = (2, 3, 4, 5, 6, 8, 10, 13, 17)

COLOR_NAMES: list[str] = []
PLAYER_NAMES: list[str] = []
GAME_NAMES: list[str] = []


def _take(block: list[str], *names: str) -> tuple[int, ...]:
    start = len(block)
    block += " ".join(names).split()
    return tuple(range(start, len(block)))


# A city is "full" with three cubes of the colour, and "hot" when its card is above the deck's bottom layer or
# in the discards, so that epidemics keep bringing it back.
FULL_CITIES = _take(
    COLOR_NAMES, "full outbreaks_now outbreaks_following outbreaks_soon longest_chain twos_beside spill_soon"
)
OTHER_CITIES = _take(COLOR_NAMES, "twos twos_now twos_following twos_soon ones ones_now ones_soon")
SUPPLY = _take(
    COLOR_NAMES,
    "cured eradicated cubes many_cubes short_now short_soon new_cubes_now new_cubes_soon cities_to_clear",
    "epidemic_on_cubes",
)
COVER = _take(COLOR_NAMES, "danger_out_of_reach danger_unattended eradication_near")
CURE_TIMING = _take(
    COLOR_NAMES,
    "handovers_ready all_ready first_handover_near second_handover_near trip_to_station cure_near",
    "cure_this_round cure_in_time turns_to_spare",
)
CURE_NEED = _take(COLOR_NAMES, "needs_0 needs_1 needs_2 needs_3")
HANDOVER_EASE = _take(COLOR_NAMES, "first_ease second_ease third_ease")
CURE_COST = _take(COLOR_NAMES, "cure_cost")
RIVAL_COST = _take(COLOR_NAMES, "rival_cost")
SHORT_CUTS = _take(COLOR_NAMES, "handover_by_event cure_by_air")
SCHEDULE = _take(
    COLOR_NAMES,
    "scheduled too_late last_round last_two_rounds few_spare_actions two_curers cure_at_once",
    "cure_within_a_round schedule_near schedule_very_near other_curer",
)
MORE_DRAWS = _take(COLOR_NAMES, "first_has second_has odds_next_draw samples recoverable collector_takes_any")
CURE_DRAWS = _take(
    COLOR_NAMES,
    "held_by_others given_anywhere to_draw in_deck surplus impossible barely_possible odds_with_help",
    "odds_alone odds_with_one odds_anyone odds_this_draw runner_up collector_wait collector_draws",
    "collector_turns collector_other_cards collector_needs_fewer collector_gives_any",
)
OTHER_COLLECTIONS = _take(COLOR_NAMES, "collector_other_colors")
FATAL_CHAINS = _take(COLOR_NAMES, "fatal_now fatal_soon full_discarded full_on_top twos_between")
HOT_CITIES = _take(COLOR_NAMES, "hot hot_cubes overflow")
RELIEF = _take(COLOR_NAMES, "danger_beyond_two scarce_cubes_first scarce_cubes_team")
TWICE = _take(COLOR_NAMES, "twos_twice")
# Cards expected before anyone could get there.
TOO_LATE = _take(COLOR_NAMES, "outbreaks_too_soon twos_too_soon")
# Each city with two or three cubes adds its danger to one of these, by who could treat it first.
RESPONDERS = ("here", "1_away", "2_away", "3_away", "second", "third", "later", "nobody")
RESPONSES = _take(COLOR_NAMES, *(f"{cubes}_{who}" for who in RESPONDERS for cubes in ("twos", "full")))
STRAIN = _take(COLOR_NAMES, "strain")
STRAIN_CARDS = _take(COLOR_NAMES, *(card.name.lower() for card in Strain))

ROLES = _take(PLAYER_NAMES, *(role.name.lower() for role in Role))
HAND = _take(
    PLAYER_NAMES,
    "cards cards_over_5 useful_over_5 spare_cards events stray_cards nearest_cure collecting holds_own_city",
)
PLACE = _take(PLAYER_NAMES, "to_station at_station remoteness hot_distance")
ORDER = _take(
    PLAYER_NAMES,
    "first second third last wait",
    "has_turn has_two_turns has_three_turns draws_next last_to_play",
)
DANGERS_NEAR = _take(
    PLAYER_NAMES,
    "danger_in_reach reach_treating_all reach_moving_others danger_here danger_by_card",
    "danger_shielded shield_links",
)
CUBES_NEAR = _take(PLAYER_NAMES, "cubes_here cubes_in_reach cured_cubes_in_reach strain_here")
TASKS = _take(PLAYER_NAMES, "task company")
ERRANDS = _take(PLAYER_NAMES, "cure_ready to_give to_take cards_wanted hand_full")
CITY = _take(PLAYER_NAMES, *(f"in_{city.name.lower()}" for city in CITIES))

OUTBREAKS = _take(GAME_NAMES, *(f"outbreaks_over_{i}" for i in range(MAX_OUTBREAKS - 1)))
FEW_TURNS = _take(GAME_NAMES, *(f"turns_under_{turns}" for turns in TURN_MARKS))
EPIDEMIC_BY = _take(GAME_NAMES, *(f"epidemic_by_step_{step}" for step in range(STEPS)))
DECK_COUNTS = _take(
    GAME_NAMES,
    "turns epidemics_left rate next_rate epidemics top_layer discards events_unseen flips_now flips_soon",
)
DECK_FLAGS = _take(
    GAME_NAMES,
    "before_draw turn_start few_players many_players skip_infection first_edition no_epidemic_yet",
    "no_epidemic_left top_layer_due",
)
CURES = _take(GAME_NAMES, "cured_1 cured_2 cured_3")
EVENTS = _take(GAME_NAMES, *(event.name.lower() for event in Event))
MEANS = _take(GAME_NAMES, "events_discarded event_stored stations station_distance pawns_apart")
DANGER = _take(
    GAME_NAMES, "outbreaks_now outbreaks_soon unattended excess_soon excess_unattended late_outbreaks"
)
PROGRESS = _take(GAME_NAMES, "cure_cost cure_cost_a_turn cure_odds cure_impossible turns_short")
DECK_EXTRAS = _take(GAME_NAMES, "one_player five_players hot_cards flips_to_the_end")
LOSS = _take(GAME_NAMES, "fatal_now fatal_soon overflow excess_overflow cubes most_cubes")
TEAM = _take(GAME_NAMES, *(f"with_{role.name.lower()}" for role in Role))
NEXT_ROLE = _take(GAME_NAMES, *(f"next_{role.name.lower()}" for role in Role))
OUTLOOK = _take(
    GAME_NAMES,
    "outbreaks_too_soon excess_too_soon cards_needed cards_to_draw win_in_hand win_near hot_to_station",
)
FINISH = _take(GAME_NAMES, "all_scheduled all_in_time finish_near outbreaks_first excess_first fatal_first")
EXPANSION = _take(GAME_NAMES, "virulent strain_unnamed rate_capped mixed_events")

INPUTS = {"color": COLOR_NAMES, "player": PLAYER_NAMES, "game": GAME_NAMES}
assert all(len(set(names)) == len(names) <= FEATURES for names in INPUTS.values())
