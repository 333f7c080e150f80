import doctest
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["querylogs.md", "datasets.md"])
def test_the_examples_run(page):
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / page), module_relative=False)
    assert result.attempted
    assert not result.failed
