import atexit
import os
import shutil
import tempfile

os.environ["KATARIBE_HOME"] = tempfile.mkdtemp(prefix="kataribe-tests-")
atexit.register(shutil.rmtree, os.environ["KATARIBE_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "KATARIBE_URL", "KATARIBE_SECRET_KEY", "KATARIBE_PROXIES"):
    os.environ.pop(name, None)
# Runs the tests that touch the database on a PostgreSQL server; see .ci/run.
if "TEST_DATABASE_URL" in os.environ:
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]

from kataribe.site.settings import *  # noqa: E402, F403

os.environ.pop("DATABASE_URL", None)  # The processes that tests start have databases of their own.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SECRET_KEY = "the same in every run, since it decides where gold falls"
