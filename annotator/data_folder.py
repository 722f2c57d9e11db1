"""Where an installation keeps its state."""

import os
import secrets
from pathlib import Path

import platformdirs


def path() -> Path:
    return (
        Path(os.environ.get("GLOSSATOR_DATA") or platformdirs.user_data_dir("glossator"))
        .expanduser()
        .resolve()
    )


def secret_key() -> str:
    file = path() / "secret-key"
    return os.environ.get("GLOSSATOR_SECRET_KEY") or (file.read_text() if os.path.isfile(file) else "")


def prepare() -> None:
    path().mkdir(mode=0o700, parents=True, exist_ok=True)
    if not secret_key():
        file = path() / "secret-key"
        file.touch(mode=0o600)
        file.write_text(secrets.token_urlsafe(50))
