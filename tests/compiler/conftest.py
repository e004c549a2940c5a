import gc

import pytest


@pytest.fixture(autouse=True)
def one_collection():
    """A translation is a great many objects, all alive until it ends. So garbage is collected once, after each test."""
    gc.disable()
    yield
    gc.collect(0)
    gc.enable()
