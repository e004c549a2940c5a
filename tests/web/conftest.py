import pytest

from tests.support.browsing import ThreadServer


@pytest.fixture
def table(tmp_path):
    """Serve a Host with these arguments from this process, on the test's folder. That starts sooner than `serve`."""
    servers = []

    def table(*bots, **options):
        servers.append(ThreadServer(tmp_path / "games", bots, **options))
        return servers[-1]

    yield table
    for server in servers:
        server.close()
