import os
import shutil
import subprocess

import pytest
from hypothesis import HealthCheck, settings

from tests.jobs.harness import redis_server

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--quick", action="store_true", help="skip the tests that start a process or are marked slow"
    )


def pytest_runtest_setup(item):
    if item.config.getoption("quick") and (
        item.get_closest_marker("slow") or "chromium" in item.fixturenames
    ):
        pytest.skip("it is slow")


@pytest.fixture(scope="session", autouse=True)
def _no_processes_when_quick(request):
    """A test is skipped at the moment when it would start one, so no list of such tests has to be kept."""
    with pytest.MonkeyPatch.context() as patch:
        if request.config.getoption("quick"):
            patch.setattr(subprocess.Popen, "_execute_child", lambda *_: pytest.skip("it starts a process"))
        yield


def _program(*names):
    for name in names:
        if path := shutil.which(name):
            return path
    reason = f"{names[0]} is not installed"
    return pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


@pytest.fixture(scope="session")
def chromium():
    """The path of Chromium. Without one the test is skipped, and in CI it fails."""
    return _program("chromium", "chromium-browser", "google-chrome")


@pytest.fixture(scope="session")
def redis_server_path():
    """The path of redis-server. Without one the test is skipped, and in CI it fails."""
    return _program("redis-server")


@pytest.fixture
def redis_url(redis_server_path, tmp_path):
    with redis_server(redis_server_path, tmp_path) as url:
        yield url
