"""-xla-layout-assign on the flat form, against XLA's layout assignment for the same target."""

import pytest

from figures import Figure, geometric_mean
from programs import for_each, select
from xla_ref import XlaRejectedError

LAYOUT_PASS = "--xla-layout-assign=algorithm=propagate row-major=dot conv=nhwc"
XLA_TARGET = ("--pin=dot", "--conv=nhwc")
MAX_MEAN_RATIO = 1.1


@pytest.fixture
def measure(driver, xla, figures):
    """Measures a program's moved bytes, once in a run. Fails unless XLA accepts our layouts."""
    measured = figures["bytes moved between layouts"]

    def measure(program):
        for figure in measured:
            if figure.program == program:
                return figure
        flat = xla.flat_form(program)
        assigned = driver.to_hlo(flat, LAYOUT_PASS)
        xla.check_same(assigned, flat)
        ours = xla.check("moves", assigned, *XLA_TARGET)["moved_bytes"]
        try:
            figure = Figure(program, ours, xla.check("layout", flat, *XLA_TARGET)["moved_bytes"])
        except XlaRejectedError:
            figure = Figure(program, ours, None, "XLA cannot assign layouts")
        measured.append(figure)
        return figure

    return measure


@for_each(select(".hlo"))
def test_xla_accepts_our_layouts(program, measure):
    measure(program)


def test_mean_moved_bytes_are_close_to_xlas(measure):
    mean = geometric_mean([measure(program) for program in select(".hlo")])
    if mean is None:
        pytest.skip("no program has a ratio")
    assert mean <= MAX_MEAN_RATIO
