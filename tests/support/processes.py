"""Real installations: a data folder, commands and servers in processes of their own."""

import os
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
import requests
from filelock import FileLock

from tests.support.app import Commands, Worker
from tests.support.calling import ROOT, call_apart, run_command

MANAGE = [sys.executable, str(ROOT / "manage.py")]
NO_MODELS = {"KATARIBE_ENGLISH_MODEL": "none", "KATARIBE_MULTILINGUAL_MODEL": "none"}


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.1)
    return result


def new_session():
    session = requests.Session()
    session.trust_env = False
    return session


def new_admin_token():
    from kataribe.core.accounts import users
    from kataribe.core.models import User

    return users.issue_token(User.objects.create_user("admin", role="admin"), "tests")


def secret_key():
    from django.conf import settings

    return str(settings.SECRET_KEY)


def start_job(name):
    from kataribe.core.jobs import registry

    return registry.named(name).start().pk


class Server:
    def __init__(self, process, log, announcement=r"Kataribe is at (\S+)/\n"):
        self.process, self.log, self.announcement = process, log, announcement
        self.url = eventually(self._address)

    def _address(self):
        assert self.process.poll() is None, self.log.read_text()
        found = re.search(self.announcement, self.log.read_text())
        return found and found[1]

    @property
    def setup_link(self):
        return eventually(lambda: re.search(r"http\S+/setup/\S+", self.log.read_text()))[0]

    @property
    def port(self):
        return self.url.rpartition(":")[2]

    def call(self, method, path, token="", **options):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        with new_session() as session:
            return session.request(
                method, self.url + path, headers=headers | options.pop("headers", {}), **options
            )

    def worker(self, invite, **joining):
        session = new_session()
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
        if self.command is MANAGE:
            return call_apart(run_command, *map(str, arguments), env=self.env, cwd=self.folder)
        result = self.attempt(*arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def call(self, function, *arguments, fresh=False):
        """Runs a function of a test module in a process of this installation, and returns its result."""
        env = self.env | {"DJANGO_SETTINGS_MODULE": "kataribe.site.settings"}
        return call_apart(function, *arguments, env=env, cwd=self.folder, fresh=fresh)

    def query(self, statement):
        if "DATABASE_URL" in self.env:
            import psycopg

            database = psycopg.connect(self.env["DATABASE_URL"], autocommit=True)
        else:
            database = sqlite3.connect(self.home / "kataribe.sqlite3", timeout=30, isolation_level=None)
        with closing(database):
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def admin_token(self):
        return self.call(new_admin_token)

    def machine(self, name):
        """Another one, which shares nothing but the addresses of the database and Redis."""
        (self.folder / name).mkdir()
        other = Installation(self.folder / name, self.command)
        other.env = self.env | {"KATARIBE_HOME": str(other.home)}
        other.processes = self.processes
        return other

    def start(self, *arguments, program=None):
        log = self.file("", ".log")
        with log.open("w") as output:
            command = [*(program or self.command), *map(str, arguments)]
            process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=output, stderr=output)
        self.processes.append(process)
        return process, log

    def serve(self, *options, command="serve", port=0):
        return Server(*self.start(command, "--port", port, *options))

    def gunicorn(self):
        options = ["--bind", "127.0.0.1:0", "--workers", 2, "--threads", 2, "--pythonpath", ROOT]
        # In a group of its own, so that its workers can be killed with it.
        program = ["setsid", sys.executable, "-m", "gunicorn", "kataribe.site.wsgi:application"]
        return Server(*self.start(*options, program=program), r"Listening at: (\S+) ")

    def stop(self):
        for process in self.processes:
            if process.poll() is None and process.args[0] == "setsid":
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
            family = psutil.Process(process.pid).children(True) if process.poll() is None else []
            for each in (process, *family):  # Job workers would follow it, but only after a moment.
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            process.wait()


@pytest.fixture
def empty_installation(tmp_path):
    installation = Installation(tmp_path)
    yield installation
    installation.stop()


def made_once(tmp_path_factory, name, make):
    """Returns a data folder that the first of the parallel test processes makes for all of them."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / name
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            installation = Installation(tmp_path_factory.mktemp(f"{name}-"))
            try:
                make(installation)
            finally:
                installation.stop()
            shutil.copytree(installation.home, folder)
    return folder


@pytest.fixture(scope="session")
def migrated_home(tmp_path_factory):
    return made_once(tmp_path_factory, "migrated", lambda installation: installation.run("migrate"))


@pytest.fixture(scope="session")
def home_with_demo(tmp_path_factory, migrated_home):
    """What `start --demo` leaves once its jobs are done."""

    def start(site):
        for folder in (site.home, site.home / "demo"):
            shutil.copytree(migrated_home, folder)
        site.env.update(NO_MODELS)
        site.serve("--demo", command="start")
        demo = Installation(site.folder)
        demo.home /= "demo"
        eventually(lambda: not demo.query("SELECT 1 FROM core_job WHERE state != 'done'"))

    return made_once(tmp_path_factory, "with-demo", start)


@pytest.fixture
def demo_installation(empty_installation, home_with_demo):
    shutil.copytree(home_with_demo, empty_installation.home)
    empty_installation.env.update(NO_MODELS)
    return empty_installation


@pytest.fixture
def installation(empty_installation, migrated_home):
    shutil.copytree(migrated_home, empty_installation.home)
    return empty_installation


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory, new_database):
    installation = Installation(tmp_path_factory.mktemp("migrated"))
    installation.env["DATABASE_URL"] = new_database()
    installation.run("migrate")
    return installation.env["DATABASE_URL"]


@pytest.fixture
def deployment(empty_installation, new_database, migrated_database, redis_url):
    """On PostgreSQL and Redis. Another machine migrated its database."""
    empty_installation.env.update(DATABASE_URL=new_database(migrated_database), REDIS_URL=redis_url)
    return empty_installation


@pytest.fixture(params=["sqlite", "postgres-redis"])
def any_installation(request):
    return request.getfixturevalue("installation" if request.param == "sqlite" else "deployment")
