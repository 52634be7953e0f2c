"""-xla-layout-assign on the flat form, against XLA's layout assignment for the same target."""

import pytest

from figures import Figure, geometric_mean
from programs import for_each, select
from xla_ref import XlaRejectedError

ASSIGN = "--xla-layout-assign"
MAX_MEAN_RATIO_OF_PROPAGATE = 1.1

for_each_order = pytest.mark.parametrize("conv", ["nhwc", "nchw"])


def our_target(conv):
    return f"row-major=dot conv={conv}"


def xla_target(conv):
    return "--pin=dot", f"--conv={conv}"


def xlas_bytes(flat, conv, xla):
    """None where XLA cannot assign layouts."""
    try:
        return xla.check("layout", flat, *xla_target(conv))["moved_bytes"]
    except XlaRejectedError:
        return None


def checked_report(flat, algorithm, conv, driver, xla):
    """The report, once XLA and our verifier accept the layouts and XLA counts the same moves."""
    output, report = driver.with_report(flat, ASSIGN, f"algorithm={algorithm} {our_target(conv)}")
    xla.check_same(output, flat)
    driver.to_hlo(output, f"--xla-layout-verify={our_target(conv)}")
    counted = xla.check("moves", output, *xla_target(conv))
    assert (report["moves"], report["moved_bytes"]) == (counted["moves"], counted["moved_bytes"])
    return report


@for_each_order
@for_each(select(".hlo"))
def test_search_is_between_the_bound_and_its_peers(program, conv, driver, xla, figures):
    flat = xla.flat_form(program)
    search = checked_report(flat, "search", conv, driver, xla)
    propagate = checked_report(flat, "propagate", conv, driver, xla)
    theirs = xlas_bytes(flat, conv, xla)
    note = "XLA cannot assign layouts" if theirs is None else ""
    figure = Figure(program, search["moved_bytes"], theirs, note)
    figures[f"bytes moved between layouts, {conv}"].append(figure)

    assert search["lower_bound_bytes"] <= search["moved_bytes"] <= propagate["moved_bytes"]
    assert search["weighted_bytes"] <= propagate["weighted_bytes"]
    assert theirs is None or search["moved_bytes"] <= theirs


@for_each_order
def test_propagate_is_close_to_xla_in_the_mean(conv, driver, xla):
    measured = []
    for program in select(".hlo"):
        flat = xla.flat_form(program)
        _, report = driver.with_report(flat, ASSIGN, f"algorithm=propagate {our_target(conv)}")
        measured.append(Figure(program, report["moved_bytes"], xlas_bytes(flat, conv, xla)))
    mean = geometric_mean(measured)
    if mean is None:
        pytest.skip("no program has a ratio")
    assert mean <= MAX_MEAN_RATIO_OF_PROPAGATE
