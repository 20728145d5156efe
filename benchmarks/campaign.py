"""What a change to a campaign costs, as its journal and its stashes grow.

The party is 8 characters with 100 different items each, under dnd5e. The change gives a torch
from one to another, with a request id, and is on the disk before it returns. The long journal is
a real change and its reverse, stored again and again under fresh request ids. The two files take
turns, and each figure is the best of its rounds. One run uses a campaign that stays open, as the
server does; the other starts `laden give` each time.

A stash has so many different things. Each give names another one, in a random order, and its time
is the mean of 80 in a row, so that the snapshots written on the way are counted.
"""

import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from random import Random
from uuid import uuid4

from msgspec.structs import replace

from benchmarks.measure import LADEN, Result, command, race, times
from laden.campaign import Campaign, codec, database, journal, store
from laden.campaign.journal import Tellings
from laden.campaign.store import State
from laden.party.reader import read_party
from laden.play.operations import Batch, Give

ENTRIES = 100_000


def start(path: Path) -> Campaign:
    def gear(who: int) -> dict[str, object]:
        things = [{"name": f"thing {who}.{n}", "weight": n % 7, "price": n} for n in range(98)]
        backpack = {"item": "backpack", "contents": things[:40]}
        return {"strength": 14, "worn": [backpack], "carried": ["100 torches", *things[40:]]}

    party = read_party({"rules": "dnd5e", "characters": {f"P{n}": gear(n) for n in range(8)}})
    return Campaign.create(path, party)


def giving(game: Campaign) -> Callable[[], object]:
    gifts = cycle([Give("P0", "torch", "P1"), Give("P1", "torch", "P0")])
    return lambda: game.apply(next(gifts), request_id=uuid4().hex)


def lengthen(game: Campaign) -> None:
    give = giving(game)
    give()
    give()
    party, identity = game.party, game.identity
    with database.transaction(game.path, write=True) as db:
        pair = list(zip(journal.tellings(db, 1, 2), journal.events(db, 1, 2), strict=True))
        head = journal.latest(db)
        for revision in range(3, ENTRIES + 1):
            told, events = pair[1 - revision % 2]
            entry = replace(told.gm, revision=revision)
            request = uuid4().hex, 0
            head, _ = journal.append(
                db, head, (revision, None), Tellings(entry, entry), events, request
            )
        store._write_snapshot(db, State(identity, head, party, -1), codec.encode_party(party))
    # The copies must make a journal that works.
    assert game.log(1)[0].revision == ENTRIES
    game.undo()
    game.undo()
    assert game.party == party


def hoard(path: Path, size: int) -> tuple[Campaign, list[Give]]:
    things = [{"name": f"thing {n}", "weight": n % 7, "price": n} for n in range(size)]
    data = {"rules": "dnd5e", "characters": {"Mira": {}}, "stashes": {"Hoard": things}}
    gives = [Give("Hoard", f"thing {n}", "Mira") for n in Random(size).sample(range(size), size)]
    return Campaign.create(path, read_party(data)), gives


def journal_bytes(game: Campaign) -> int:
    with closing(sqlite3.connect(game.path)) as db:
        query = "SELECT sum(length(entry) + length(data)) FROM journal JOIN events USING (revision)"
        return db.execute(query).fetchone()[0]


def stashes(folder: str) -> Iterator[Result]:
    seconds, space = {}, {}
    for attempt in range(5):
        for size in (100, 5_000):
            game, gives = hoard(Path(folder, f"{size}-{attempt}.laden"), size)
            game.preview(gives[0])  # an open table has been used
            before, turns = journal_bytes(game), iter(gives)
            took = race({"": lambda g=game, t=turns: g.apply(next(t))}, rounds=1, calls=80)[""]
            name = f"{size:,} items"
            seconds[name] = min(took, seconds.get(name, took))
            space[name] = (journal_bytes(game) - before) // 80
    small, large = seconds
    name = "A give from a stash of 5,000, against one from 100"
    yield Result(f"{name}: time", seconds[large] / seconds[small], at_most=2, detail=times(seconds))
    detail = ", ".join(f"{name} {size} bytes" for name, size in space.items())
    yield Result(f"{name}: journal space", space[large] / space[small], at_most=2, detail=detail)

    batches = {}
    for size in (500, 5_000):
        game, gives = hoard(Path(folder, f"batch-{size}.laden"), size)
        batch = Batch(tuple(gives[: size // 5]))
        batches[f"{size // 5:,} gives"] = lambda g=game, b=batch: (g.apply(b), g.undo())
    found = race(batches, rounds=7)
    name = "A batch of 1,000 gives from 5,000 items and its undo, against 100 from 500"
    yield Result(name, found["1,000 gives"] / found["100 gives"], at_most=12, detail=times(found))

    def adding(rows: int) -> Callable[[], object]:
        loot = Path(folder, f"loot-{rows}.csv")
        loot.write_text("Item,Weight\n" + "".join(f"gem {n},{n % 7}\n" for n in range(rows)))
        games = iter([hoard(Path(folder, f"add-{rows}-{n}.laden"), 1)[0] for n in range(3)])
        return lambda: command([*LADEN, "add", next(games).path, "Hoard", "--from", loot])()

    found = race({f"{rows:,} rows": adding(rows) for rows in (2_500, 10_000)}, rounds=3)
    name = "`laden add --from` with 10,000 rows, against 2,500"
    yield Result(name, found["10,000 rows"] / found["2,500 rows"], at_most=4.8, detail=times(found))


def run() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder:
        yield from stashes(folder)
        games = {name: start(Path(folder, f"{name}.laden")) for name in ("new", "long")}
        lengthen(games["long"])
        size = games["long"].path.stat().st_size

        found = race({name: giving(game) for name, game in games.items()}, rounds=75, calls=2)
        name = "A change after 100,000 others, against a new campaign's"
        yield Result(name, found["long"] / found["new"], at_most=1.2, detail=times(found))
        yield Result("A change, with 8 characters of 100 items", found["new"] * 1e3, "ms")

        gives = {
            name: command([*LADEN, "give", game.path, "P2", "P3", "torch"])
            for name, game in games.items()
        }
        found = race(gives, rounds=7)
        name = "`laden give` after 100,000 changes, against a new campaign's"
        yield Result(name, found["long"] / found["new"], at_most=1.2, detail=times(found))
        assert games["new"].party == games["long"].party

        found = race({"poll": lambda: games["long"].revision}, calls=100)
        yield Result("Asking whether a campaign has changed", found["poll"] * 1e6, "µs")
        yield Result("A journal entry on the disk", size / ENTRIES, "bytes")
