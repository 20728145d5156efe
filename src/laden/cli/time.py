"""`laden pass`, `laden time` and `laden suffer`."""

from __future__ import annotations

import click

from laden.base.spans import show_clock, show_span
from laden.campaign.real_clock import caught_up
from laden.cli import options
from laden.cli.changing import (
    NamedCampaign,
    campaign_file,
    changes_game,
)
from laden.cli.output import print_json, say
from laden.explain.tell.time import consequence, out_of_reach
from laden.party.parking import left_behind
from laden.party.party import Party
from laden.play.operations import Pass, SetTime, Suffer


@click.command("pass")
@campaign_file
@click.argument("span", metavar="SPAN", nargs=-1, required=True)
@click.option("--travel", is_flag=True, help="The party is on the road. Gives the distance.")
@options.without
@click.option("--relight", is_flag=True, help="When a light goes out, light the next.")
@click.option(
    "--option", "rulings", metavar="NAME=VALUE", multiple=True,
    help="A ruling that holds for this span alone, such as pace=fast.",
)  # fmt: skip
@options.seed
@changes_game
def pass_(
    game: NamedCampaign,
    span: tuple[str, ...],
    travel: bool,
    without: tuple[str, ...],
    relight: bool,
    rulings: tuple[str, ...],
    seed: int | None,
) -> None:
    """Let time pass: food is eaten, lights burn and effects end.

    \b
    laden pass game.laden "6 days" --travel
    laden pass game.laden "3 hours" --relight
    laden pass game.laden "2 days" --without food --without water
    laden pass game.laden "until dawn"
    """
    operation = Pass(" ".join(span), without, travel, relight, {**options.settings(rulings)}, seed)
    entry = game.change(operation)
    if game.apply and not game.as_json and any(each["follows"] for each in entry.details["short"]):
        say("Nothing is imposed. `laden suffer` applies what follows, or waives it.")


@click.command()
@campaign_file
@click.argument("now", metavar="[TIME]", nargs=-1)
@click.option("--dawn", metavar="TIME", help="When dawn comes.")
@click.option("--off", metavar="NEED", multiple=True, help="Stop counting a need, or `all`.")
@click.option("--on", metavar="NEED", multiple=True, help="Count it again.")
@click.option("--real/--no-real", default=None, help="Start or stop the real clock.")
@changes_game
def time(
    game: NamedCampaign,
    now: tuple[str, ...],
    dawn: str | None,
    off: tuple[str, ...],
    on: tuple[str, ...],
    real: bool | None,
) -> None:
    """Show or set the table's time, and which needs it counts.

    \b
    laden time game.laden
    laden time game.laden "day 12, 14:30"
    laden time game.laden --off water
    """
    operation = SetTime(" ".join(now) or None, dawn, off, on, real)
    if operation == SetTime():
        _show(caught_up(game.campaign.party), game.as_json)
    else:
        game.change(operation)


def _show(party: Party, as_json: bool) -> None:
    now, book = party.time, party.rules.book
    needs = {name: name not in now.off for name in book.time.needs}
    spans, behind = book.time.spans, [each.name for each in left_behind(party)]
    waiting = [
        {
            "who": party.holder(each.who).name,
            "need": each.need,
            "times": times,
            "says": consequence(book.time.needs[each.need], name, times),
        }
        for each, name, times in party.consequences()
    ]
    if as_json:
        clock = {"now": str(now), "dawn": show_clock(now.dawn), "real": bool(now.real_since)}
        print_json(clock | {"needs": needs, "spans": spans, "behind": behind, "waiting": waiting})
        return
    running = ", and running on the real clock" if now.real_since else ""
    say(f"It is {now}{running}. Dawn is at {show_clock(now.dawn)}.")
    if needs:
        say(f"Needs: {', '.join(name if on else f'{name} (off)' for name, on in needs.items())}.")
    if spans:
        say(f"Spans: {', '.join(f'{name} ({show_span(n)})' for name, n in spans.items())}.")
    if behind:
        say(out_of_reach(behind))
    for row in waiting:
        say(f"Waiting, for lack of {row['need']}: {row['who']} {row['says']}.")


@click.command()
@campaign_file
@click.argument("who", required=False)
@click.argument("need", required=False)
@click.option("--failed", metavar="N", type=int, help="How many of the saves were failed.")
@click.option("--waive", is_flag=True, help="Let it go, and apply nothing.")
@changes_game
def suffer(
    game: NamedCampaign, who: str | None, need: str | None, failed: int | None, waive: bool
) -> None:
    """Apply what follows from going short of food or water.

    \b
    laden suffer game.laden
    laden suffer game.laden Ana water --failed 1
    laden suffer game.laden Ben --waive
    """
    game.change(Suffer(who, need, failed, waive))
