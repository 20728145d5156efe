"""`laden timeline`."""

from __future__ import annotations

from collections import Counter

import click

from laden.base.errors import LadenError, plural, quote
from laden.base.numbers import Number, digits
from laden.cli import options
from laden.cli.layout import PlainTable
from laden.cli.output import display, print_json, say
from laden.party.party import Party
from laden.play.timeline import Interrupted, Timeline
from laden.play.timeline import timeline as play


@click.command()
@options.reads_party
@click.option(
    "--plan",
    "plans",
    metavar='"WHO: STEPS"',
    multiple=True,
    required=True,
    help='Such as "Wren: move window, fire". It repeats. Give one for each who acts, in order.',
)
@click.option("--turns", default=10, show_default=True, help="How many turns to play.")
@click.option("--seed", default=0, show_default=True, help="Another seed rolls other dice.")
@options.as_json
def timeline(party: Party, plans: tuple[str, ...], turns: int, seed: int, as_json: bool) -> None:
    """Play plans against each other, and show who acts when."""
    steps: dict[str, str] = {}
    for plan in plans:
        name, _, text = plan.rpartition(":")
        who = party.character(name.strip()).name if name else _only(party, plan)
        if who in steps:
            raise LadenError(
                f"{who} has two plans. Join them with a comma.", code="duplicate", thing=who
            )
        steps[who] = text
    try:
        played = play(party, steps, turns, seed)
    except Interrupted as error:
        if as_json:
            print_json(_data(error.played) | {"refused": str(error)})
        else:
            _print_actions(error.played)
        raise
    if as_json:
        print_json(_data(played))
    else:
        _print_actions(played)
        say(f"\n{_summary(played, list(steps))}")


def _only(party: Party, plan: str) -> str:
    if len(party.characters) != 1:
        raise LadenError(
            f'whose plan is {quote(plan)}? Write it as "WHO: move, attack".', code="ambiguous"
        )
    return party.character().name


def _data(played: Timeline) -> dict[str, object]:
    return {"events": played.events, "turns": played.turns, "seconds": played.seconds}


def _print_actions(played: Timeline) -> None:
    headings = ["Turn", "Left", "Action"]
    rows, turn = [], 0
    for event in played.events:
        first = event.turn != turn
        rows.append([str(event.turn) if first else "", str(event.points), event.text])
        if played.seconds is not None:
            rows[-1].insert(1, _time(event.seconds) if first else "")
        turn = event.turn
    if played.seconds is not None:
        headings.insert(1, "Time")
    if rows:
        display(PlainTable(*headings, rows=rows, right=range(len(headings) - 1), wraps=False))


def _summary(played: Timeline, actors: list[str]) -> str:
    acts = Counter(event.who for event in played.events)
    span = plural(played.turns, "turn")
    if played.seconds is not None:
        span += f" ({_time(played.seconds)})"
    return f"Actions in {span}: {', '.join(f'{who} {acts[who]:,}' for who in actors)}."


def _time(seconds: Number | None) -> str:
    """As a stopwatch shows it: 1:30, or 2:00:06."""
    if seconds is None:
        return ""
    minutes, rest = divmod(seconds, 60)
    front = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
    return f"{front}:0{digits(rest)}" if rest < 10 else f"{front}:{digits(rest)}"
