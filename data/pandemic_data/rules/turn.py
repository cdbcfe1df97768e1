"""The rules' one door: what may be entered in each phase, and the steps that need no entry."""

from pandemic_data.errors import IllegalError
from pandemic_data.model import decks
from pandemic_data.model import entries as e
from pandemic_data.model import happenings as h
from pandemic_data.model import moves as m
from pandemic_data.model.board import HAND_LIMIT, Event
from pandemic_data.model.position import Phase, Position, Result
from pandemic_data.rules import actions, corrections, events, outcomes, setup
from pandemic_data.rules.draft import Draft

Resolved = tuple[Position, tuple[h.Happening, ...]]

_ENDINGS = {
    Result.WON: "won with the fourth cure",
    Result.OUTBREAKS: "lost to the eighth outbreak",
    Result.CUBES: "lost for want of cubes",
    Result.CARDS: "lost for want of player cards",
}


def apply(position: Position, entry: e.Entry) -> Position:
    """The position straight after an entry, before `settle`."""
    return resolve(position, entry)[0]


def resolve(position: Position, entry: e.Entry) -> Resolved:
    """The position straight after an entry, and what happened on the way."""
    draft = Draft(position, forced=isinstance(entry, e.Forced))
    plain = entry.entry if isinstance(entry, e.Forced) else entry
    if position.phase is not Phase.ACTIONS and not precedes_intensify(position, entry):
        if position.phase is Phase.EPIDEMIC:
            outcomes.intensify(draft)
        # An event leaves the skip for later, so that a plan's events stay within its turn.
        event = isinstance(plain, m.PlayEvent | m.Arrange | m.ForecastSeen)
        if not event or isinstance(plain, m.OneQuietNight):
            _skip_quiet_night(draft)
    if not _fits_phase(draft.position, plain, forced=draft.forced):
        hint = " If it is not, undo the last entry or use `set turn`." if position.result else ""
        raise IllegalError(f"That does not fit here. {awaited(draft.position)}{hint}")
    _play(draft, plain)
    return draft.position, tuple(draft.happenings)


def precedes_intensify(position: Position, entry: e.Entry) -> bool:
    """Whether the entry belongs between an epidemic's Infect and its Intensify."""
    plain = entry.entry if isinstance(entry, e.Forced) else entry
    return position.phase is Phase.EPIDEMIC and (
        isinstance(plain, m.ResilientPopulation | e.NameSeat) or plain == e.Skip(e.Skippable.INTENSIFY)
    )


def _fits_phase(position: Position, entry: e.Entry, *, forced: bool) -> bool:
    phase = position.phase
    if phase is Phase.ACTIONS and isinstance(entry, m.Action):
        return True
    if isinstance(entry, e.Setup | e.NameSeat):
        return True
    if phase is Phase.SETUP:
        return isinstance(entry, m.Infect) and not forced
    if isinstance(entry, e.Correction):
        return True
    if phase is Phase.OVER:
        return False
    if phase is Phase.FORECAST:
        return isinstance(entry, m.Arrange | m.ForecastSeen)
    if forced or phase is Phase.EPIDEMIC:
        return True
    match entry:
        case m.PlayEvent() | m.Arrange() | m.ForecastSeen():
            return phase is not Phase.EPIDEMIC_CARD or position.between_epidemics
        case m.Discard():
            return phase is not Phase.EPIDEMIC_CARD
        case m.EpidemicCard():
            return phase is Phase.EPIDEMIC_CARD
        case m.Infect():
            return phase is Phase.INFECT
    return phase is Phase.ACTIONS


def _play(draft: Draft, entry: e.Setup | m.Move | m.Outcome | e.Pass | e.Correction) -> None:
    if isinstance(entry, m.Action):
        actions.act(draft, entry)
    elif isinstance(entry, m.Infect):
        if draft.position.phase is Phase.SETUP:
            setup.play(draft, entry)
        else:
            outcomes.infect(draft, entry.cities)
    elif isinstance(entry, m.Draw):
        outcomes.draw(draft, entry.cards)
    elif isinstance(entry, m.PlayEvent):
        events.play(draft, entry)
    elif isinstance(entry, m.Discard):
        actions.discard(draft, entry)
    elif isinstance(entry, m.EpidemicCard):
        outcomes.epidemic(draft, entry.city)
    elif isinstance(entry, m.Arrange):
        events.arrange(draft, entry.order)
    elif isinstance(entry, m.ForecastSeen):
        events.see(draft, entry.cities)
    elif isinstance(entry, e.Pass):
        draft.set(actions_left=0)
    elif isinstance(entry, e.Setup):
        setup.play(draft, entry)
    else:
        corrections.correct(draft, entry)


def _skip_quiet_night(draft: Draft) -> None:
    position = draft.position
    if (
        position.phase is Phase.INFECT
        and position.quiet_night
        and not position.infections_done
        and not position.over_limit
    ):
        draft.set(quiet_night=False)
        draft.happenings.append(h.QuietNight())
        draft.next_turn()


def intensify(position: Position) -> Position:
    """The position after Intensify, if that is the next step."""
    if position.phase is not Phase.EPIDEMIC:
        return position
    draft = Draft(position)
    outcomes.intensify(draft)
    return draft.position


def settling(position: Position) -> Resolved:
    """Run the steps that need no entry: Intensify, and an Infect step that One Quiet Night skips."""
    if position.phase is not Phase.EPIDEMIC and not position.quiet_night:
        return position, ()
    draft = Draft(position)
    if position.phase is Phase.EPIDEMIC:
        outcomes.intensify(draft)
    _skip_quiet_night(draft)
    return draft.position, tuple(draft.happenings)


def settle(position: Position) -> Position:
    return settling(position)[0]


def has_choice(position: Position) -> bool:
    """Whether the table has something to decide, with the cards that it is known to hold."""
    match position.phase:
        case Phase.ACTIONS:
            return True
        case Phase.INFECT:
            return bool(position.over_limit or position.held_events)
        case Phase.EPIDEMIC:
            return Event.RESILIENT_POPULATION in position.held_events
        case Phase.EPIDEMIC_CARD:
            return position.between_epidemics and bool(position.held_events)
        case Phase.FORECAST:
            return bool(position.forecast)
    return False


def awaited(position: Position) -> str:
    """One sentence that says what the game waits for."""
    if position.result:
        return f"The game is over: {_ENDINGS[position.result]}."
    if position.phase in (Phase.ACTIONS, Phase.INFECT) and position.over_limit:
        role = position.name(position.players[position.over_limit[0]].role)
        return f"The {role} must discard down to {HAND_LIMIT} cards."
    left = position.infections_left
    match position.phase:
        case Phase.SETUP:
            return _awaited_in_setup(position)
        case Phase.ACTIONS:
            what = "actions or draw are" if position.actions_left else "draw is"
            return f"The {position.name(position.current.role)}'s {what} awaited."
        case Phase.EPIDEMIC_CARD:
            return "The epidemic's bottom infection card is awaited."
        case Phase.EPIDEMIC:
            return "Intensify is awaited, or Resilient Population before it."
        case Phase.FORECAST if position.forecast:
            return "The new order of the Forecast's cards is awaited."
        case Phase.FORECAST:
            return f"The Forecast's {decks.forecast_size(position)} cards are awaited."
    return "One infection card is awaited." if left == 1 else f"{left} infection cards are awaited."


def _awaited_in_setup(position: Position) -> str:
    match setup.need(position):
        case setup.Need.NEW:
            return "A new game is awaited, as in `new 5`."
        case setup.Need.PLAYER:
            return f"The set-up awaits player {len(position.players) + 1}: a role and a hand."
        case setup.Need.INFECT:
            return f"The set-up awaits {position.infections_left} of its 9 infection cards."
        case setup.Need.RESUME:
            return "The set-up awaits another player, or `resume ROLE CARDS-LEFT EPIDEMICS-DRAWN`."
    why = "some cards are hidden" if position.unknown_cards else "the largest cities tie"
    return f"The set-up awaits `first ROLE`, since {why}."
