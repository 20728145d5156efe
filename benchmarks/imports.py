"""Reading other tools' files.

`laden sheet`, as a whole process, on a generated Foundry actor and a generated GCS sheet of about
2 MB each, against the example sheet. Both have 65 rows of gear and much that is not gear, as the
largest real exports do. Then a list of 10,000 different rows against one of 1,000, in the
library, where start-up can't flatter the ratio. Every load is checked against a plain sum.
"""

import csv
import json
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

import xlsxwriter

import laden
from benchmarks.measure import LADEN, SHEET, Result, command, race, times

SIZE = 2_000_000
GEAR = [(f"thing {n}", n % 3 + 1, n % 8 / 4) for n in range(60)]  # name, count, weight
BAGS = 5


def filler(n):
    """What is not gear is mostly small nested tables, with some prose."""
    parts = {f"part{k}": {"value": k, "scale": 0.5, "units": "ft", "list": []} for k in range(18)}
    return {"text": f"Paragraph {n} of the rules. " * 30, **parts}


def actor(extras):
    def item(name, kind, count, weight, container=None):
        weighs = {"value": weight, "units": "lb"}
        system = {"quantity": count, "weight": weighs, "container": container, "more": filler(0)}
        return {"_id": name, "name": name, "type": kind, "system": system, "effects": []}

    items = [item(f"bag {n}", "container", 1, 0) for n in range(BAGS)]
    items += [item(g[0], "loot", *g[1:], f"bag {n % BAGS}") for n, g in enumerate(GEAR)]
    items += [{"name": f"spell {n}", "type": "spell", "system": filler(n)} for n in range(extras)]
    return {
        "name": "Hero",
        "type": "character",
        "system": {"abilities": {"str": {"value": 14}}, "currency": {"gp": 0}},
        "items": items,
        "_stats": {"systemId": "dnd5e", "systemVersion": "5.3.0"},
    }


def gcs(extras):
    rows = [
        {"description": name, "quantity": count, "base_weight": f"{weight} lb", "more": filler(0)}
        for name, count, weight in GEAR
    ]
    bonus = {"type": "attribute_bonus", "attribute": "st", "amount": 1}
    return {
        "version": 5,
        "profile": {"name": "Hero"},
        "attributes": [{"attr_id": "st", "adj": 2}],
        "traits": [{"name": f"trait {n}", "features": [bonus]} for n in range(10)],
        "skills": [{"name": f"skill {n}", "more": filler(n)} for n in range(extras)],
        "equipment": [
            {"description": f"bag {n}", "quantity": 1, "children": rows[n::BAGS]}
            for n in range(BAGS)
        ],
    }


def write_large(path, make):
    texts = (json.dumps(make(extras)) for extras in range(0, 2000, 50))
    path.write_text(next(text for text in texts if len(text) >= SIZE), "utf-8")
    assert laden.load(path).character()["load"] == sum(c * Fraction(w) for _, c, w in GEAR)


def write_spreadsheet(path, count):
    rows = [(f"Owner {n % 6}", f"thing {n}", n % 5 + 1, n % 997 / 8) for n in range(count)]
    table = [("Owner", "Item", "Qty", "Weight (lb)"), *rows]
    if path.suffix == ".md":
        lines = [table[0], ["-"] * 4, *rows]
        path.write_text("".join(f"|{'|'.join(map(str, line))}|\n" for line in lines), "utf-8")
    elif path.suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    else:
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for n, row in enumerate(table):
                sheet.write_row(n, 0, row)
    assert total(path) == sum(count * Fraction(weight) for *_, count, weight in rows)


def total(path):
    view = laden.party_sheet(laden.load(path, rules="gurps"))
    return sum(each.stats["load"] for each in view.characters)


def run():
    with TemporaryDirectory() as scratch:
        for name, file, make in (("Foundry actor", "a.json", actor), ("GCS sheet", "a.gcs", gcs)):
            write_large(path := Path(scratch, file), make)
            found = race({name: command([*LADEN, "sheet", path]), "example": command(SHEET)})
            yield Result(
                f"a {name} of 2 MB, against the example sheet",
                found[name] / found["example"],
                at_most=1.5,
                detail=times(found),
            )
        for ending in ("csv", "xlsx", "md"):
            paths = {count: Path(scratch, f"{count}.{ending}") for count in (1_000, 10_000)}
            for count, path in paths.items():
                write_spreadsheet(path, count)
            found = race({f"{n:,} rows": lambda p=p: total(p) for n, p in paths.items()}, rounds=5)
            yield Result(
                f"{ending} of 10,000 rows, against 1,000",
                found["10,000 rows"] / found["1,000 rows"],
                at_most=12,
                detail=times(found),
            )
