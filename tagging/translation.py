"""Messages for users. They stay in English unless the application gives a translator."""

from collections.abc import Callable

translator: Callable[[str], str] = str


def gettext(message: str) -> str:
    return translator(message)
