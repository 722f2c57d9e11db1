"""The one error that is the user's to fix."""


class InputError(ValueError):
    """A file or option cannot be used. The message says where, why and what to do."""

    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {message}" if line else message)
