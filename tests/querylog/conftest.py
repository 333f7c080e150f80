import shutil

import pytest

import negkb


@pytest.fixture
def store(physicists, tmp_path):
    return shutil.copytree(physicists, tmp_path / "store")


@pytest.fixture
def kb(store):
    return negkb.open_store(store)
