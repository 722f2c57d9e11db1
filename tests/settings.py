"""The real settings, in a throw-away folder and with less waiting. CSRF and the CSP stay on."""

import atexit
import os
import shutil
import tempfile

from annotator import cli, data_folder

if "GLOSSATOR_TEST_SERVER" not in os.environ:
    os.environ["GLOSSATOR_DATA"] = folder = tempfile.mkdtemp(prefix="glossator-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
# Playwright keeps an event loop running in the thread that the other tests share.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
cli.configure()
data_folder.prepare()

from annotator.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
RETRAIN_SECONDS = 0.5
LEASE_SECONDS = 4.0
