"""-xla-domain-isolate and -xla-domain-remove, against XLA's isolator and verifier."""

from compare import assert_same_lines
from figures import Figure
from hlo_text import comparable_lines, elided_constants
from programs import for_each, is_sharded, select

SHARDED = [program for program in select(".hlo") if is_sharded(program)]


@for_each(select(".hlo"))
def test_isolate_makes_as_many_domains_as_xla(program, driver, xla, figures):
    ours = xla.check("verify", driver.to_hlo(program, "-xla-domain-isolate"))["domains"]
    theirs = xla.check("isolate", program)["domains"]
    if ours or theirs:
        figures["domains"].append(Figure(program, ours, theirs))
    assert ours == theirs


@for_each(SHARDED)
def test_second_isolate_adds_no_domain(program, driver, xla):
    once = driver.to_hlo(program, "-xla-domain-isolate")
    twice = driver.to_hlo(once, "-xla-domain-isolate")
    assert xla.check("verify", twice)["domains"] == xla.check("verify", once)["domains"]


@for_each(SHARDED)
def test_isolate_then_remove_restores_the_module(program, driver, xla):
    restored = driver.to_hlo(program, "-xla-domain-isolate", "-xla-domain-remove")

    elided = elided_constants(program.read_text())
    assert_same_lines(
        comparable_lines(xla.printed(restored), elided),
        comparable_lines(xla.printed(program), elided),
        "XLA's print",
    )
