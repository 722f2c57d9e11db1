"""The limits on what is read. docs/formats.md lists them for users."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from tagging.document import LAYERS, Document
from tagging.errors import InputError

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_MEMBERS = 5000
MAX_PACKING_RATIO = 200
MAX_TOKENS = 5_000_000
MAX_VALUE_LENGTH = 500
MAX_COLUMNS = 100


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than {MAX_FILE_BYTES // 10**6} MB. Split it into parts")


def check_tokens(count: int) -> None:
    if count > MAX_TOKENS:
        raise InputError(f"the file has more than {MAX_TOKENS:,} tokens. Split it into parts")


def check_value(value: str, line: int | None = None) -> None:
    if len(value) > MAX_VALUE_LENGTH:
        raise InputError(
            f"'{value[:30]}…' is longer than {MAX_VALUE_LENGTH} characters, which no word is", line
        )


def check_document(document: Document) -> None:
    check_tokens(len(document))
    if not len(document):
        raise InputError("there is no text in this file")
    for sentence in document.sentences:
        for values in sentence.forms, *(sentence.columns.get(layer, ()) for layer in LAYERS):
            check_value(max(values, key=len, default=""))


@contextmanager
def opened_zip(data: bytes, kind: str, limit: int = MAX_UNPACKED_BYTES) -> Iterator[zipfile.ZipFile]:
    """zipfile never unpacks more than a member declares, so the declared sizes can be trusted."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            if len(members) > MAX_MEMBERS:
                raise InputError(f"the archive holds more than {MAX_MEMBERS:,} files. Split it")
            if size > limit or size > max(10**7, MAX_PACKING_RATIO * len(data)):
                raise InputError(
                    f"this unpacks to {size // 10**6:,} MB. The limit is {limit // 10**6:,} MB, "
                    f"and {MAX_PACKING_RATIO} times the packed size. Split it"
                )
            yield archive
    except InputError:
        raise
    # What zipfile, openpyxl and python-docx raise for a cut, encrypted or foreign file.
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        LookupError,
        ValueError,
        TypeError,
        AttributeError,
        SyntaxError,
        RuntimeError,
    ) as error:
        raise InputError(f"this is not {kind}, or it is damaged or has a password. Save it again") from error
