"""Characters exported from Pathbuilder 2e as JSON, which names gear but gives none of its Bulk."""

from __future__ import annotations

from laden.base.documents import Data
from laden.base.errors import LadenError
from laden.formats.fields import Field
from laden.formats.sources import Parsed, SourceFile, one_character
from laden.rulebook.rules import Rulebook

_EXPORT = (
    "In Pathbuilder's menu, choose Export, then Export JSON, and save the page at that number."
)


def open_json(where: str, document: Data) -> SourceFile | None:
    """The character in parsed JSON, or None if that is not from Pathbuilder."""
    build = Field(document)["build"] if "build" in document else Field(document)
    if build["abilities"] and (build["keyability"] or ("success" in document and build["class"])):

        def read(book: Rulebook) -> Parsed:
            from laden.formats.pathbuilder.body import read_build

            return read_build(build, book)

        party = one_character(build["name"].text(), read)
        return SourceFile(where, rules="pf2e", party=party, tool="pathbuilder")
    if "customPackID" in document:
        problem = "is a pack of homebrew for Pathbuilder, not a character."
    elif document.get("success") is False:
        problem = "is a site's refusal, and has no character."
    else:
        return None
    raise LadenError(f"{problem} {_EXPORT}", code="unreadable")
