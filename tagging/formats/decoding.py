"""Bytes to text. Nothing is guessed: it is UTF-8 or the encoding that the user names."""

import re

from tagging.errors import InputError
from tagging.translation import gettext

_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes, encoding: str, keep_line_ends: bool = False) -> str:
    try:
        text = data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise InputError(
            gettext(
                "this is not {encoding} text. Save it as UTF-8, or name its encoding (such "
                "as cp1252 or utf-16)"
            ).format(encoding=encoding or "UTF-8"),
            data.count(b"\n", 0, error.start) + 1,
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            gettext("'{encoding}' is not a known encoding. Try cp1252 or utf-16").format(encoding=encoding)
        ) from error
    if control := _CONTROL.search(text):
        raise InputError(
            gettext(
                "the control character U+{control:04X} cannot be part of a text. Remove it, "
                "or name the file's encoding (such as utf-16)"
            ).format(control=ord(control[0])),
            text.count("\n", 0, control.start()) + 1,
        )
    return text if keep_line_ends else text.replace("\r\n", "\n").replace("\r", "\n")
