"""Draws ratios to XLA as SVG: a row for each measure, with a dot for each program."""

import html
import math
import statistics

LEFT, SPAN, TOP, ROW = 250, 420, 44, 36
INK, ACCENT = "#24292f", "#0969da"


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(words)}</text>'


def draw(rows: dict[str, dict[str, float]]) -> str:
    """`rows` has the ratios by measure, then by program."""
    highest = max([1.0, *(ratio for row in rows.values() for ratio in row.values())])
    quarters = math.ceil(highest * 4)
    width, bottom = LEFT + SPAN + 80, TOP + ROW * len(rows)

    def place(ratio: float) -> float:
        return LEFT + SPAN * ratio * 4 / quarters

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 32}" '
        f'font-family="sans-serif" font-size="13" fill="{INK}">',
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 24, "Ours over XLA's: a dot for each program; lower is better", "start"),
        text(width - 36, 24, "mean"),
    ]
    for quarter in range(quarters + 1):
        x, color = place(quarter / 4), INK if quarter == 4 else "#d0d7de"
        parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="{color}"/>')
        parts.append(text(x, bottom + 18, "XLA" if quarter == 4 else f"{quarter / 4:g}"))
    for index, (label, ratios) in enumerate(rows.items()):
        y, mean = TOP + ROW * (index + 0.5), statistics.geometric_mean(ratios.values())
        parts += [text(LEFT - 12, y + 4, label, "end"), text(width - 36, y + 4, f"{mean:.2f}")]
        parts += [
            f'<circle cx="{place(ratio):.1f}" cy="{y:.0f}" r="5" fill="{ACCENT}" opacity=".4">'
            f"<title>{html.escape(program)}: {ratio:.3f}</title></circle>"
            for program, ratio in ratios.items()
        ]
        parts.append(
            f'<path d="M{place(mean):.1f} {y - 11:.0f}v22" stroke="{INK}" stroke-width="2"/>'
        )
    return "\n".join([*parts, "</svg>\n"])
