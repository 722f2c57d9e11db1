"""TEI. An imported file is given back with <w> and <pc> spliced in, and nothing else touched."""

from tagging.formats.tei.reading import read
from tagging.formats.tei.writing import write

__all__ = ["read", "write"]
