"""Turns a typed line into entries. The stage and the words read so far leave one reading at each word."""

from collections.abc import Iterable
from enum import StrEnum

from pandemic_advisor.grammar import actions, cards
from pandemic_advisor.grammar.commands import COMMANDS, Command, Topic
from pandemic_advisor.grammar.corrections import open_question
from pandemic_advisor.grammar.cursor import CARD, DRAWN_CARD, Cursor, Slot, Vocabulary
from pandemic_advisor.grammar.stage import Stage, stage_of
from pandemic_data.errors import IllegalError, UnreadableError
from pandemic_data.formats.log import Game, Step
from pandemic_data.formats.names import quoted
from pandemic_data.model import moves as m
from pandemic_data.model.board import City, Event, Role, slug
from pandemic_data.model.entries import Entry, Forced
from pandemic_data.model.position import Phase, Position
from pandemic_data.rules import awaited
from pandemic_data.rules.legal import legal_moves

_EVENTS = {slug(event): event for event in Event}
_BEFORE_PLAY = (Stage.NEW, Stage.SETUP, Stage.FIRST)


def _mentions(move: m.Move, thing: StrEnum, position: Position) -> bool:
    if isinstance(thing, Role):
        seat = position.seat(thing)
        return seat in (getattr(move, "pawn", None), getattr(move, "player", None))
    return any(
        thing is value or (isinstance(value, tuple) and thing in value) for value in vars(move).values()
    )


class Reading:
    """One line, read against a game. After `read`, or after its error, the fields say how far it got."""

    def __init__(self, words: list[str], game: Game, vocabulary: Vocabulary) -> None:
        self.start = self.game = game
        self.cursor = Cursor(words, vocabulary, game.position, COMMANDS)

    @property
    def steps(self) -> tuple[Step, ...]:
        return self.game.steps[len(self.start.steps) :]

    def command(self) -> Command | None:
        """Take the command that the next words name, unless the stage makes them a name."""
        cursor, stage = self.cursor, stage_of(self.game)
        cursor.clause, cursor.verb = cursor.at, ""
        cursor.slots.append(Slot(cursor.at, cursor.at + 1, keywords=tuple(COMMANDS)))
        found = cursor.find_keyword(COMMANDS)
        if stage is Stage.NEW and cursor.word == "join":
            cursor.verb, cursor.at = "join", cursor.at + 1
            return COMMANDS["new"]
        if found and found[0] == "new" and stage is not Stage.NEW and not cursor.sees_number(1):
            return None  # New York
        if found and stage is Stage.QUESTIONS and found[0] in ("u", "y") and len(cursor.words) > 1:
            return None  # colours
        if found:
            command, end = COMMANDS[found[0]], found[1]
        elif stage in _BEFORE_PLAY or cursor.sees(City, Role):
            return None
        else:
            events, end = cursor.look(Event)
            if len(events) != 1:
                return None
            command = COMMANDS[slug(events[0])]
        if self._is_a_card(command, stage, end):
            return None
        cursor.verb, cursor.at = found[0] if found else cursor.word, end
        return command

    def _is_a_card(self, command: Command, stage: Stage, end: int) -> bool:
        """Where cards are awaited, an event's name is the card itself unless somebody has it to play."""
        event = _EVENTS.get(command.name)
        if event is None:
            return stage is Stage.DRAW and command.name == "epidemic"
        playable = event in self.game.position.held_events or "by" in self.cursor.words[end:]
        return stage in (Stage.DRAW, Stage.QUESTIONS) and not playable

    def read(self) -> Game:
        cursor = self.cursor
        began = self._moment()
        while not cursor.done:
            command = self.command()
            if command is None and self._moment() != began:
                self._refuse_spill()
            if command and not command.read:
                raise UnreadableError(f"{quoted(cursor.verb)} goes on a line of its own.")
            if command:
                self._check_stage(command)
            for entry in command.read(cursor) if command and command.read else self._bare():
                self._enter(entry)
        return self.game

    def can_go_on(self) -> bool:
        """Whether the unfinished entry could still be legal, going by its verb and the cards named so far."""
        cursor, position, stage = self.cursor, self.game.position, stage_of(self.game)
        command = COMMANDS.get(cursor.verb)
        named = [thing for slot in cursor.slots if (thing := cursor.named(slot))]
        if command and command.topic in (Topic.ACTIONS, Topic.EVENTS) and command.name != "forecast-seen":
            if position.unknown_cards or cursor.forcing or stage is Stage.FORECAST:
                return True
            moves = [move for move in legal_moves(position) if command.name in (move.verb, "@")]
            return any(all(_mentions(move, thing, position) for thing in named) for move in moves)
        if command and command.topic is Topic.SETUP:
            return stage in _BEFORE_PLAY
        if stage in (Stage.ACTIONS, Stage.DRAW) and (command is None or command.name == "draw"):
            return all(card in position.player_deck or not isinstance(card, CARD) for card in named)
        if stage is Stage.FORECAST:
            return set(named) <= (position.forecast or set(City)) and len(set(named)) == len(named)
        return command is None or command.topic is not Topic.CARDS or command.name == stage.name.lower()

    def _moment(self) -> tuple[object, ...]:
        return stage_of(self.game), self.game.position.turn_number, open_question(self.game)

    def _check_stage(self, command: Command) -> None:
        """A verb out of its place is told so, and not what it lacks."""
        stage, position = stage_of(self.game), self.game.position
        if command.name == "new" and stage is not Stage.NEW:
            raise IllegalError("This game has begun. `another` puts it away and starts a new one.")
        if stage in _BEFORE_PLAY:
            fits = command.topic is Topic.SETUP or command.name == "infect"
        else:
            fits = (
                command.topic is not Topic.ACTIONS or position.phase is Phase.ACTIONS or self.cursor.forcing
            )
        if not fits:
            raise IllegalError(f"That does not fit here. {awaited(position)}")

    def _refuse_spill(self) -> None:
        word = self.cursor.word
        if not self.cursor.sees(*DRAWN_CARD, Role):
            raise UnreadableError(f"{quoted(word)} is not a name or a command.")
        raise UnreadableError(f"{quoted(word)} is one word too many: the next step goes on a new line.")

    def _enter(self, entry: Entry) -> None:
        try:
            self.game = self.game.then(entry)
        except IllegalError:
            if not (self.cursor.forcing and isinstance(entry, m.Move | m.Outcome)):
                raise
            self.game = self.game.then(Forced(entry))
        self.cursor.position = self.game.position

    def _bare(self) -> Iterable[Entry]:
        """The entries that words without a verb stand for at this stage."""
        cursor, position = self.cursor, self.game.position
        match stage_of(self.game):
            case Stage.NEW if cursor.sees_number():
                return cards.new(cursor)
            case Stage.SETUP if cursor.sees(Role):
                resuming = position.joining and any(word.isdecimal() for word in cursor.words)
                return cards.resume(cursor) if resuming else cards.player(cursor)
            case Stage.SETUP | Stage.INFECT if cursor.sees(City):
                return cards.infect(cursor)
            case Stage.FIRST if cursor.sees(Role):
                return cards.first(cursor)
            case Stage.QUESTIONS if question := open_question(self.game):
                return question.read(cursor)
            case Stage.ACTIONS if cursor.sees(City):
                return [actions.free_move(position, position.turn, cursor.take(City))]
            case Stage.DRAW if cursor.sees(*DRAWN_CARD):
                return cards.draw(cursor)
            case Stage.EPIDEMIC if cursor.sees(City):
                return cards.epidemic(cursor)
            case Stage.FORECAST if cursor.sees(City):
                return [(m.Arrange if position.forecast else m.ForecastSeen)(actions.six_cities(cursor))]
        word, slots = cursor.word, len(cursor.slots)
        known = cursor.sees(*DRAWN_CARD, Role) or cursor.sees_number()
        del cursor.slots[slots:]
        if known and stage_of(self.game) is Stage.DISCARD:
            raise UnreadableError(f"{awaited(position)} To discard, type x and the card.")
        if known:
            raise UnreadableError(f"{quoted(word)} does not fit here. {awaited(position)}")
        raise UnreadableError(f"{quoted(word)} is not a name or a command.")
