import gc
import os
import signal
import subprocess
import sys
import threading
import time
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

import waitress
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError
from django.urls import reverse

from annotator.management import base
from annotator.models import Project
from annotator.services.accounts import first_account_link
from tagging.errors import InputError
from tagging.formats.limits import MAX_FILE_BYTES

LOOPBACK = ("127.0.0.1", "localhost", "::1")
# Enough that a save finds one free while a whole seminar waits for suggestions.
THREADS = 32
RESTART_SECONDS = 2


def _keep_worker_running() -> None:
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    while True:
        with subprocess.Popen(
            [sys.executable, "-m", "annotator", "worker", "--with-parent"],
            stdin=subprocess.PIPE,
            env=environment,
        ) as worker:
            worker.wait()
        time.sleep(RESTART_SECONDS)


def _warm_up() -> None:
    """Compiles and loads what the first suggestion would otherwise wait for."""
    from annotator.live.model import warm_up  # noqa: PLC0415
    from tagging.warming import compile_everything  # noqa: PLC0415

    compile_everything()
    gc.freeze()  # The libraries' millions of objects need never be searched for garbage again.
    if project := Project.objects.filter(changes__isnull=False).order_by("changes__pk").last():
        warm_up(project)


class Command(base.Command):
    help = "Migrate, then run the web server and the worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--no-worker", action="store_true", help="where workers run on their own")

    def _server(self, host: str, port: int) -> Any:
        if host not in LOOPBACK and not settings.PUBLIC_URL:
            settings.ALLOWED_HOSTS = ["*"]  # Colleagues may know this machine by any name.
        proxy = (
            {"trusted_proxy": "*", "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"}}
            if settings.PUBLIC_URL
            else {}
        )
        try:
            return waitress.create_server(
                get_wsgi_application(),
                host=host,
                port=port,
                threads=THREADS,
                max_request_body_size=2 * MAX_FILE_BYTES,
                ident="",
                **proxy,
            )
        except (OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"cannot listen on {host}:{port} ({error}). Choose another with --port"
            ) from error

    def handle(self, **options: Any) -> None:
        host, port = options["host"], options["port"]
        try:
            call_command("migrate", verbosity=0)
        except OperationalError as error:
            raise InputError(f"the database cannot be opened: {error}") from error
        server = self._server(host, port)
        reverse("home")  # Imports all views, so that the first request is as quick as the rest.
        for task in [_warm_up] if options["no_worker"] else [_warm_up, _keep_worker_running]:
            threading.Thread(target=task, daemon=True).start()
        address = settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{port}"
        self.stdout.write(
            f"Glossator is running at {address}/ and keeps its data in {settings.DATA}. Ctrl+C stops it."
        )
        if link := first_account_link():
            self.stdout.write(f"Open this link to make the first account: {address}{link}")
        self.stdout.flush()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run()
        os._exit(0)  # A model may still be loading in another thread.
