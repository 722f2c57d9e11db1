"""The limits on what is read. docs/formats.md lists them for users."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from tagging.document import LAYERS, Document
from tagging.errors import InputError
from tagging.translation import gettext

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 400_000_000
MAX_MEMBERS = 5000
MAX_PACKING_RATIO = 200
MAX_TOKENS = 5_000_000
MAX_VALUE_LENGTH = 500
MAX_COLUMNS = 100


def check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            gettext("the file is larger than {max_file_bytes} MB. Split it into parts").format(
                max_file_bytes=MAX_FILE_BYTES // 10**6
            )
        )


def check_tokens(count: int) -> None:
    if count > MAX_TOKENS:
        raise InputError(
            gettext("the file has more than {max_tokens:,} tokens. Split it into parts").format(
                max_tokens=MAX_TOKENS
            )
        )


def check_value(value: str, line: int | None = None) -> None:
    if len(value) > MAX_VALUE_LENGTH:
        raise InputError(
            gettext("'{value}…' is longer than {max_value_length} characters, which no word is").format(
                value=value[:30], max_value_length=MAX_VALUE_LENGTH
            ),
            line,
        )


def check_document(document: Document) -> None:
    check_tokens(len(document))
    if not len(document):
        raise InputError(gettext("there is no text in this file"))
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
                raise InputError(
                    gettext("the archive holds more than {max_members:,} files. Split it").format(
                        max_members=MAX_MEMBERS
                    )
                )
            if size > limit or size > max(10**7, MAX_PACKING_RATIO * len(data)):
                raise InputError(
                    gettext(
                        "this unpacks to {size:,} MB. The limit is {limit:,} MB, and "
                        "{max_packing_ratio} times the packed size. Split it"
                    ).format(size=size // 10**6, limit=limit // 10**6, max_packing_ratio=MAX_PACKING_RATIO)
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
        raise InputError(
            gettext("this is not {kind}, or it is damaged or has a password. Save it again").format(kind=kind)
        ) from error
