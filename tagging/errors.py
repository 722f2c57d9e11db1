"""The one error that is the user's to fix."""

from collections.abc import Iterator
from contextlib import contextmanager

from tagging.translation import gettext


class InputError(ValueError):
    """A file or option cannot be used. The message says where, why and what to do."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(
            gettext("line {line}: {message}").format(line=line, message=message) if line else message
        )


@contextmanager
def naming(place: str) -> Iterator[None]:
    """Puts a file's name before any complaint about it, the system's too."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from error
