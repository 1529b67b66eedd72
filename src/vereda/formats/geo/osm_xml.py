"""What editors and Overpass add to OpenStreetMap's XML, which libosmium ignores or refuses."""

import re
from pathlib import Path
from typing import BinaryIO
from xml.parsers import expat
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from vereda.core.errors import InputError
from vereda.formats.reading.files import MEGABYTE

_DIALECT = re.compile(rb"""action\s*=\s*["']delete|<nd\s[^<>]*lat\s*=|<center|<remark|</member>""")
_OVERLAP = 1024  # more than any of those signs takes


def is_dialect(source: BinaryIO) -> bool:
    """Whether the file may need `write_plain`, which is far slower than this look."""
    text = b""
    while block := source.read(MEGABYTE):
        text = text[-_OVERLAP:] + block
        if _DIALECT.search(text):
            return True
    return False


def write_plain(source: BinaryIO, file: Path) -> None:
    """Copy the XML without what an editor marked as deleted, or Overpass's added shapes."""
    with file.open("wb") as target:
        writer = XMLGenerator(target, "utf-8", short_empty_elements=True)
        _copier(writer).ParseFile(source)
        writer.endDocument()


def _copier(writer: XMLGenerator) -> expat.XMLParserType:
    is_kept = [True]
    parents = [""]

    def start(name: str, attributes: dict[str, str]) -> None:
        is_extra = name == "center" or parents[-1] == "member"
        is_kept.append(is_kept[-1] and not is_extra and attributes.get("action") != "delete")
        parents.append(name)
        if is_kept[-1]:
            writer.startElement(name, AttributesImpl(attributes))

    def end(name: str) -> None:
        parents.pop()
        if is_kept.pop():
            writer.endElement(name)

    def text(content: str) -> None:
        if parents[-1] == "remark" and "runtime error" in content:
            raise InputError(
                f"Overpass stopped before it had sent the whole map: {content.strip()[:200]!r}. "
                "Ask it again for a smaller area, or with a longer timeout."
            )

    def entity(*_: object) -> None:
        raise expat.ExpatError("it declares XML entities")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.EntityDeclHandler = text, entity
    return parser
