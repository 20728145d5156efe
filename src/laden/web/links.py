"""The secret links to a table.

They are kept in a file beside the campaign, so that a copy of the campaign holds none. The file
is read whenever it changes, since another server may have revoked one.
"""

from __future__ import annotations

import secrets
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from laden.base.documents import read_bytes
from laden.base.errors import LadenError, located
from laden.base.files import write_file
from laden.party.party import Party

SECRET_BYTES = 18
VERSION = 2


class Link(Struct, frozen=True):
    """`who` is the id of a player's character, or None for the GM."""

    secret: str
    who: str | None = None

    @property
    def gm(self) -> bool:
        return self.who is None


class _File(Struct):
    """`campaign` is the identity of the one that the links are to. Version 1 had names for ids."""

    links: list[Link] = []
    campaign: str | None = None
    version: int = 1


class Links:
    def __init__(self, campaign: Path) -> None:
        self.path = campaign.with_name(campaign.name + ".links")
        self._file, self._stamp = _File(version=VERSION), object()

    def bind(self, campaign: str | None, party: Party | None, *, keep_gm: bool) -> None:
        """Make them the links to this campaign. Those that were to another one are revoked."""
        stored = self._stored()
        if stored.version == VERSION and stored.campaign == campaign:
            return
        unbound = stored.campaign is None
        links = [link for link in stored.links if link.gm and (keep_gm or unbound)]
        if stored.version == 1 and party:
            known = (link for link in stored.links if link.who in party.characters)
            links += [Link(link.secret, party[link.who or ""].id) for link in known]
        self._save(_File(links, campaign, VERSION))

    def of(self, who: str | None) -> Link:
        """A character's link, or the GM's. It is made when first asked for."""
        return self.of_all([who])[0]

    def of_all(self, ids: Sequence[str | None]) -> list[Link]:
        links = {link.who: link for link in self._stored().links}
        if new := {who: _new(who) for who in ids if who not in links}:
            links |= new
            self._save(_File(list(links.values()), self._file.campaign, VERSION))
        return [links[who] for who in ids]

    def find(self, secret: str) -> Link | None:
        given, links = secret.encode(errors="replace"), self._stored().links
        return next((x for x in links if secrets.compare_digest(x.secret.encode(), given)), None)

    def holds(self, link: Link) -> bool:
        """Whether it stood when the file was last read."""
        return link in self._file.links

    def changed(self) -> bool:
        """Read the file, and say whether someone else has written it."""
        before = self._file
        return self._stored() != before

    def renew(self, who: str | None) -> Link:
        """Revoke a link, and make another in its place."""
        link, stored = _new(who), self._stored()
        others = [each for each in stored.links if each.who != who]
        self._save(_File([*others, link], stored.campaign, VERSION))
        return link

    def _stored(self) -> _File:
        with located(self.path):
            status = self.path.stat() if self.path.exists() else None
            stamp = status and (status.st_ino, status.st_mtime_ns, status.st_size)
            if stamp and stamp != self._stamp:
                try:
                    self._file = msgspec.json.decode(read_bytes(self.path), type=_File)
                except (msgspec.DecodeError, UnicodeError):
                    raise LadenError("is damaged. Delete it to get new links.") from None
                self._stamp = stamp
        return self._file

    def _save(self, file: _File) -> None:
        write_file(self.path, msgspec.json.encode(file), replace=True, mode=0o600)
        self._file = file


def _new(who: str | None) -> Link:
    return Link(secrets.token_urlsafe(SECRET_BYTES), who)
