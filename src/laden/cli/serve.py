"""`laden serve`."""

from __future__ import annotations

import io
import os
import sys
import threading
import webbrowser
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path
from typing import TYPE_CHECKING

import click

from laden.base.errors import LadenError
from laden.base.extras import needing
from laden.cli import options
from laden.cli.output import say, warn

if TYPE_CHECKING:
    from laden.web.served import ServedCampaign

PRINTED_PLAYERS = 12


@click.command()
@click.argument("campaign", type=options.PATH, default="game.laden")
@click.option("--port", type=click.IntRange(0, 65535), default=5233, show_default=True)
@click.option("--lan", is_flag=True, help="Let phones on this network join, by link or QR code.")
@click.option("--address", type=IPv4Address, metavar="IP", help="With --lan, use only this one.")
@click.option("--browser/--no-browser", default=True, help="Open the GM's page. On by default.")
def serve(campaign: Path, port: int, lan: bool, address: IPv4Address | None, browser: bool) -> None:
    """Open a campaign as a live page, for the whole table.

    If CAMPAIGN (game.laden by default) isn't there yet, the page offers to start it.
    """
    with needing("web"):
        from laden.web.server import EVERYWHERE, LOOPBACK, Server
    if address and not lan:
        raise LadenError("--address goes with --lan. Give both, or neither.")
    if not campaign.exists() and campaign.suffix.lower() != ".laden":
        raise LadenError(f"{campaign}: there is no such file. A new campaign ends in .laden.")
    server = Server(campaign, port, str(address or EVERYWHERE) if lan else LOOPBACK)
    link = server.served.url(server.served.links.of(None), server.own)
    warn(f"Serving {campaign}. Stop with Ctrl+C. The GM's link, to keep to yourself:")
    say(link)
    if lan:
        _show_players(server.served)
    else:
        warn("To let phones on this network join, add --lan.")
    if browser and _has_screen():
        threading.Thread(target=_open, args=[link], daemon=True).start()
    with suppress(KeyboardInterrupt):
        server.run()


def _show_players(served: ServedCampaign) -> None:
    import segno

    party = served.gm_view.party
    for character in list(party.characters.values() if party else [])[:PRINTED_PLAYERS]:
        link = served.url(served.links.of(character.id))
        say(f"\n{character.name}: {link}")
        if (sys.stdout.encoding or "").lower().startswith("utf"):
            segno.make(link).terminal(code := io.StringIO(), border=2, compact=True)
            say(code.getvalue().rstrip("\n"))
    warn(f"\nListening on {served.address}. The page's Table tab has every link and QR code.")


def _has_screen() -> bool:
    # With none, Python would start a text browser in this very terminal.
    desktop = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
    return desktop or sys.platform in ("win32", "darwin")


def _open(link: str) -> None:
    with suppress(webbrowser.Error, OSError):
        webbrowser.open(link)
