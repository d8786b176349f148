"""`make mutants` takes minutes. That each of its faults can still be planted is quick to see."""

import pytest

from mutants import MUTANTS, ROOT


@pytest.mark.parametrize("mutant", MUTANTS, ids=lambda mutant: mutant.rule)
def test_a_mutant_still_applies(mutant):
    text = (ROOT / mutant.file).read_text()
    assert mutant.applied_to(text) != text
