"""The project away from its checkout: as a wheel, and as an egg on a real Scrapyd."""

import json
import os
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.jobs.harness import free_port, list_numbers, many_lists, running, wait_until
from tests.server import ROOT, Server, environment

SOURCES = "topkcrawler spiders models setup.py pyproject.toml requirements.txt MANIFEST.in README.md LICENSE"
BARE = {
    name: value
    for name, value in environment().items()
    if name not in ("PYTHONPATH", "SCRAPY_SETTINGS_MODULE")
}


def call(*command, cwd):
    done = subprocess.run(command, cwd=cwd, env=BARE, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def checkout(tmp_path):
    """A copy, since building leaves files behind."""
    (copy := tmp_path / "checkout").mkdir()
    for name in SOURCES.split():
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, copy)
    return copy


@pytest.fixture
def python(tmp_path):
    """The interpreter of an environment that has the dependencies and not the project."""
    venv.create(home := tmp_path / "environment", symlinks=os.name != "nt")
    places = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    for folder in site.getsitepackages():
        for entry in Path(folder).glob("*"):
            if "topkcrawler" not in entry.name and entry.name != "__pycache__":
                Path(places["purelib"], entry.name).symlink_to(entry.resolve())
    interpreter = Path(places["scripts"], "python")
    found = "import importlib.util; print(importlib.util.find_spec('topkcrawler'))"
    assert call(interpreter, "-c", found, cwd=home) == "None\n"
    return interpreter


def test_the_wheel_holds_every_file_and_crawls_anywhere(tmp_path, checkout, python):
    expected = {path.relative_to(checkout) for path in checkout.glob("*/**/*") if path.is_file()}
    call(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=checkout)
    [wheel] = checkout.glob("dist/*.whl")
    call(python, "-m", "pip", "install", "--no-deps", "--no-index", "--no-compile", wheel, cwd=tmp_path)
    [package] = python.parent.parent.glob("lib/*/site-packages/topkcrawler")
    assert [
        path for path in expected if not (package / path.as_posix().removeprefix("topkcrawler/")).exists()
    ] == []
    shutil.rmtree(checkout)
    script = python.with_name("topkcrawler")
    call(script, "crawl", "seeds", "-o", "lists.jsonl", "-s", "TOPK_RENDER=never", cwd=tmp_path)
    assert all(json.loads(line)["items"] for line in (tmp_path / "lists.jsonl").read_bytes().splitlines())
    assert (tmp_path / "lists.jsonl").stat().st_size


@contextmanager
def scrapyd(home, checkout, python, **env):
    """A Scrapyd with the project deployed. Gives a function that runs a job to its end, and gives its id."""
    port = free_port()
    address = f"http://127.0.0.1:{port}/"

    def ask(endpoint, **form):
        try:
            data = urlencode(form, doseq=True).encode() or None
            with build_opener(ProxyHandler({})).open(address + endpoint, data, 120) as reply:
                return json.load(reply)
        except OSError:
            return None

    def run_job(**form):
        job = ask("schedule.json", project="topkcrawler", **form)
        wait_until(lambda: ask("listjobs.json?project=topkcrawler")["finished"])
        return job["jobid"]

    home.mkdir()
    (home / "scrapyd.conf").write_text(
        f"[scrapyd]\nbind_address = 127.0.0.1\nhttp_port = {port}\npoll_interval = 0.1\nitems_dir = items\n"
    )
    (checkout / "scrapy.cfg").write_text((ROOT / "scrapy.cfg").read_text().replace("6800", str(port)))
    with running([python, "-m", "scrapyd"], home / "log", cwd=home, env=BARE | env):
        wait_until(lambda: ask("daemonstatus.json"))
        deployed = call(sys.executable, "-m", "scrapyd_client.deploy", cwd=checkout)
        assert json.loads(deployed)["status"] == "ok", deployed
        shutil.rmtree(checkout)
        yield run_job


def test_scrapyd_runs_the_deployed_egg(tmp_path, checkout, python):
    home = tmp_path / "scrapyd"
    with Server(many_lists(3)) as server, scrapyd(home, checkout, python) as run_job:
        # A saved page goes to a worker process, which must find the egg too.
        (saved := tmp_path / "saved.html").write_text(
            many_lists(4)["/list/3"].replace('"/list/3', '"https://a.example/3')
        )
        settings, seeds = ["TOPK_RENDER=never", "JOBDIR=job", "TOPK_PROCESSES=2"], f"{server.url()},{saved}"
        job = run_job(spider="seeds", seeds=seeds, setting=settings)
    log = (home / "logs/topkcrawler/seeds" / f"{job}.log").read_text()
    assert "4 extracted" in log, log + (home / "log").read_text()
    assert list_numbers(home / "items/topkcrawler/seeds" / f"{job}.jl") == [0, 1, 2, 3]
