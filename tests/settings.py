import atexit
import os
import shutil
import tempfile

os.environ["KATARIBE_HOME"] = tempfile.mkdtemp(prefix="kataribe-tests-")
atexit.register(shutil.rmtree, os.environ["KATARIBE_HOME"], ignore_errors=True)
for name in ("DATABASE_URL", "REDIS_URL", "KATARIBE_URL"):
    os.environ.pop(name, None)

from kataribe.site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
SECRET_KEY = "the same in every run, since it decides where gold falls"
