"""Where things go in a chart of percentages. The templates turn these numbers into SVG."""

from collections.abc import Iterable, Sequence

Point = tuple[int, int]

LEFT, RIGHT, TOP, BOTTOM = 66, 690, 20, 260


def height(share: float) -> int:
    return round(BOTTOM - share * (BOTTOM - TOP))


def points(shares: Sequence[float]) -> list[Point]:
    """Spread evenly from left to right."""
    step = (RIGHT - LEFT) / max(len(shares) - 1, 1)
    return [(round(LEFT + i * step), height(share)) for i, share in enumerate(shares)]


def polyline(corners: Iterable[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in corners)
