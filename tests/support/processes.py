"""Real installations: a data folder, commands and servers in processes of their own."""

import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import requests

from tests.support.app import Commands, Worker

ROOT = Path(__file__).resolve().parents[2]
MANAGE = [sys.executable, str(ROOT / "manage.py")]


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log
        self.url = eventually(self._address)

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(r"Kataribe is at (\S+)/\n", self.log.read_text())
        return found and found[1]

    @property
    def setup_link(self):
        return eventually(lambda: re.search(r"http\S+/setup/\S+", self.log.read_text()))[0]

    def worker(self, invite, **joining):
        session = requests.Session()
        session.trust_env = False
        return Worker(
            lambda url, body, headers: session.post(self.url + url, json=body, headers=headers),
            invite,
            **joining,
        )


class Installation(Commands):
    def __init__(self, folder, command=MANAGE):
        super().__init__(folder)
        self.command = command
        self.home = folder / "home"
        self.env = {
            name: value
            for name, value in os.environ.items()
            if name not in ("PYTHONPATH", "DJANGO_SETTINGS_MODULE")
        }
        self.env.update(KATARIBE_HOME=str(self.home), OMP_NUM_THREADS="1")
        self.processes = []

    def attempt(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=300
        )

    def run(self, *arguments):
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def start(self, *arguments):
        log = self.file("", ".log")
        with log.open("w") as output:
            command = [*self.command, *map(str, arguments)]
            process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=output, stderr=output)
        self.processes.append(process)
        return process, log

    def serve(self, *options, command="serve", port=0):
        return Server(*self.start(command, "--port", port, *options))

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture
def empty_installation(tmp_path):
    installation = Installation(tmp_path)
    yield installation
    installation.stop()


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    installation = Installation(tmp_path_factory.mktemp("migrated"))
    installation.run("migrate")
    return installation.home


@pytest.fixture
def installation(empty_installation, migrated_home):
    shutil.copytree(migrated_home, empty_installation.home)
    return empty_installation


@pytest.fixture(params=["sqlite", "postgres-redis"])
def any_installation(request):
    if request.param == "sqlite":
        return request.getfixturevalue("installation")
    services = {
        "DATABASE_URL": request.getfixturevalue("database_url"),
        "REDIS_URL": request.getfixturevalue("redis_url"),
    }
    installation = request.getfixturevalue("empty_installation")
    installation.env.update(services)
    installation.run("migrate")
    return installation
