"""Our figures beside XLA's, for the summary at the end of a run."""

import dataclasses
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path

from programs import program_id


@dataclasses.dataclass(frozen=True)
class Figure:
    program: Path
    ours: int
    xla: int | None
    note: str = ""
    # The heading of the column that `xla` fills.
    peer: str = "XLA"

    @property
    def ratio(self) -> float | None:
        """None if XLA has no figure, or if ours is zero, which would zero any mean."""
        if self.xla is None or self.ours == 0:
            return None
        return self.ours / max(self.xla, 1)


def geometric_mean(figures: Iterable[Figure]) -> float | None:
    ratios = [figure.ratio for figure in figures if figure.ratio is not None]
    return statistics.geometric_mean(ratios) if ratios else None


def table(figures: list[Figure]) -> Iterator[str]:
    def row(label: str, ours: str, xla: str, ratio: float | None, note: str = "") -> str:
        shown = "-" if ratio is None else f"{ratio:.3f}"
        return f"{label:<48}{ours:>17}{xla:>17}{shown:>8}  {note}".rstrip()

    yield f"{'program':<48}{'ours':>17}{figures[0].peer:>17}{'ratio':>8}"
    for figure in figures:
        xla = "-" if figure.xla is None else f"{figure.xla:,}"
        yield row(program_id(figure.program), f"{figure.ours:,}", xla, figure.ratio, figure.note)
    for directory in dict.fromkeys(figure.program.parent for figure in figures):
        mean = geometric_mean(f for f in figures if f.program.parent == directory)
        yield row(f"geometric mean, {directory.name}", "", "", mean)
    yield row("geometric mean", "", "", geometric_mean(figures))
