import pytest

from tests.jobs.harness import redis_server


@pytest.fixture
def redis_url(redis_server_path, tmp_path):
    with redis_server(redis_server_path, tmp_path) as url:
        yield url
