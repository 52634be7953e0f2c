"""-xla-memory-schedule on the flat form, against XLA's scheduler and heap simulator."""

import pytest

from figures import Figure
from hlo_text import effect_order
from programs import for_each, select


def checked_peak(flat, schedule_pass, driver, xla):
    """The peak of our schedule, once it is known to be a valid order of the same program."""
    scheduled = driver.to_hlo(flat, schedule_pass)
    xla.check_same(scheduled, flat)
    assert effect_order(xla.printed(scheduled)) == effect_order(flat.read_text())
    return xla.check("peak", scheduled)["peak_bytes"]


@for_each(select(".hlo"))
def test_peak_is_no_higher_than_xlas(program, driver, xla, figures):
    flat = xla.flat_form(program)
    ours = checked_peak(flat, "--xla-memory-schedule", driver, xla)
    schedule = xla.transform("schedule", flat)
    theirs = schedule.figures["peak_bytes"]

    # XLA may swap effects and collectives. We may not, and that can cost bytes.
    reordered = effect_order(schedule.output.read_text()) != effect_order(flat.read_text())
    note = "XLA reorders effects or collectives" if reordered else ""
    figures["peak bytes"].append(Figure(program, ours, theirs, note))
    assert ours <= theirs or reordered


@for_each(select(".hlo"))
@pytest.mark.parametrize("algorithm", ["dfs", "list", "bfs", "post-order"])
def test_xla_accepts_each_algorithm(program, algorithm, driver, xla):
    flat = xla.flat_form(program)
    assert checked_peak(flat, f"--xla-memory-schedule=algorithm={algorithm}", driver, xla) > 0


@for_each(select(".hlo"))
def test_reported_peaks_are_xlas_to_the_byte(program, driver, xla, figures):
    schedule = xla.transform("schedule", xla.flat_form(program))
    _, kept = driver.with_report(schedule.output, "--xla-memory-schedule", "algorithm=keep")
    assert kept["peak_bytes"] == schedule.figures["peak_bytes"]

    scheduled, report = driver.with_report(xla.flat_form(program), "--xla-memory-schedule")
    peak = report["peak_bytes"]
    assert peak == xla.check("peak", scheduled)["peak_bytes"]
    assert peak == sum(buffer["bytes"] for buffer in report["live_at_peak"])
    assert peak == max(step["live_bytes"] for step in report["timeline"])
    assert 0 < report["lower_bound_bytes"] <= peak <= report["input_order_peak_bytes"]
    figures["peak bytes, beside our bound"].append(
        Figure(program, peak, report["lower_bound_bytes"], peer="bound")
    )
