import re
from pathlib import Path

import pytest
from django.conf import settings
from django.utils import translation

from tagging.errors import InputError
from tests.annotator.actions import read

CATALOGUE = Path(settings.LOCALE_PATHS[0], "de/LC_MESSAGES/django.po").read_text(encoding="utf-8")
PLACEHOLDER = re.compile(r"%\((\w+)\)|\{(\w+)")


def test_every_message_has_a_german_one_with_the_same_placeholders():
    pairs = re.findall(r'^msgid "(.+)"\nmsgstr "(.*)"$', CATALOGUE, re.MULTILINE)
    assert len(pairs) > 500
    assert "fuzzy" not in CATALOGUE
    for english, german in pairs:
        assert german, english
        assert set(PLACEHOLDER.findall(german)) == set(PLACEHOLDER.findall(english)), english


def test_complaint_about_a_file_is_in_the_users_language():
    with translation.override("de"), pytest.raises(InputError, match="Zeile 2: diese Zeile hat 3 Zellen"):
        read("form\tpos\na\tb\tc\n")
