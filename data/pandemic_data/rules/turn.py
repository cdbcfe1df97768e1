"""The rules' one door: what may be entered in each phase, and the steps that need no entry."""

from pandemic_data.errors import Reason
from pandemic_data.model import decks
from pandemic_data.model import entries as e
from pandemic_data.model import happenings as h
from pandemic_data.model import moves as m
from pandemic_data.model.board import Event
from pandemic_data.model.position import Phase, Position
from pandemic_data.rules import actions, corrections, events, outcomes, setup
from pandemic_data.rules.draft import Draft

Resolved = tuple[Position, tuple[h.Happening, ...]]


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
        code = "after-the-end" if position.result else "out-of-step"
        raise draft.refusal(code, awaited=awaited(draft.position))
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


def awaited(position: Position) -> Reason:
    """What the game waits for."""
    if position.result:
        return Reason(f"over-{position.result}")
    if position.phase in (Phase.ACTIONS, Phase.INFECT) and position.over_limit:
        return Reason("awaits-discard", position, seat=position.over_limit[0])
    match position.phase:
        case Phase.SETUP:
            return _awaited_in_setup(position)
        case Phase.ACTIONS:
            return Reason(
                "awaits-actions" if position.actions_left else "awaits-draw", position, seat=position.turn
            )
        case Phase.EPIDEMIC_CARD:
            return Reason("awaits-bottom-card")
        case Phase.EPIDEMIC:
            return Reason("awaits-intensify", position)
        case Phase.FORECAST if position.forecast:
            return Reason("awaits-order", position)
        case Phase.FORECAST:
            return Reason("awaits-forecast", position, count=decks.forecast_size(position))
    left = position.infections_left
    return Reason("awaits-infection" if left == 1 else "awaits-infections", count=left)


def _awaited_in_setup(position: Position) -> Reason:
    match setup.need(position):
        case setup.Need.NEW:
            return Reason("awaits-new")
        case setup.Need.PLAYER:
            return Reason("awaits-player", number=len(position.players) + 1)
        case setup.Need.INFECT:
            return Reason("awaits-setup-cards", count=position.infections_left)
        case setup.Need.RESUME:
            return Reason("awaits-resume")
    return Reason("awaits-first-hidden" if position.unknown_cards else "awaits-first-tied")
