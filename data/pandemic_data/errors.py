"""The ways input can be wrong. Every message is a sentence for the players."""

from collections.abc import Sequence

from pandemic_data.model.board import DrawnCard


class PandemicError(ValueError):
    """Any fault in what was typed or loaded. `line` counts from 1, and is set when it came from a file."""

    def __init__(self, message: str, *, line: int | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.line = line

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"


class UnreadableError(PandemicError):
    """The words or the file make no sense. `suggestions` are near names, in the log's spelling."""

    def __init__(self, message: str, suggestions: Sequence[str] = (), *, line: int | None = None) -> None:
        super().__init__(message, line=line)
        self.suggestions = tuple(suggestions)


class AmbiguousError(PandemicError):
    """More than one reading fits. `options` are the candidates, in the log's spelling."""

    def __init__(self, message: str, options: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.options = tuple(options)


class IllegalError(PandemicError):
    """Understood, but the rules forbid it in this position."""


class ImpossibleCardError(IllegalError):
    """A card turned up where it cannot be, which usually means that an earlier entry was wrong."""

    def __init__(self, message: str, card: DrawnCard, *, infection: bool) -> None:
        super().__init__(message)
        self.card = card
        self.infection = infection  # an infection card, not a player card


class InvalidPositionError(PandemicError):
    """A JSON position that no table could show. `faults` names each thing wrong with it."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__("This position is impossible: " + "; ".join(faults) + ".")
        self.faults = tuple(faults)


class NoAnswerError(PandemicError):
    """The question has no answer in this phase. The message says what is awaited."""
