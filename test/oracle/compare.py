"""Compares long texts. pytest's own diff takes minutes on a large model."""

import itertools
import os

import pytest

CONTEXT_CHARACTERS = 200


def assert_same_lines(actual: list[str], expected: list[str], what: str) -> None:
    assert expected, f"{what}: nothing to compare"
    pairs = itertools.zip_longest(actual, expected, fillvalue="<end of text>")
    for number, (ours, theirs) in enumerate(pairs, 1):
        if ours != theirs:
            column = len(os.path.commonprefix([ours, theirs]))
            window = slice(max(0, column - CONTEXT_CHARACTERS), column + CONTEXT_CHARACTERS)
            pytest.fail(
                f"{what}: line {number} differs\n"
                f"expected: {theirs[window]}\n  actual: {ours[window]}",
                pytrace=False,
            )
