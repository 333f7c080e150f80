import pytest

from negkb.building.facts import write_facts
from negkb.inference.fit import write_inference
from negkb.inference.stored import StoredInference
from negkb.store.reader import Store
from tests.worlds import source


@pytest.fixture(scope="session")
def store_of(tmp_path_factory):
    """Makes a store of facts alone from the lines of a world."""

    def make(*lines, **about):
        folder = tmp_path_factory.mktemp("world")
        write_facts(source("\n".join(lines), **about), folder)
        return Store(folder)

    return make


@pytest.fixture(scope="session")
def infer(store_of):
    def make(*lines, options=None, **about):
        store = store_of(*lines, **about)
        write_inference(store, options)
        return StoredInference(store)

    return make
