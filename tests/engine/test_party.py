import subprocess
import sys
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

import laden
from laden.party.item import walk
from laden.party.picking import Pick
from laden.party.reader import read_party


def hero(**data):
    return laden.character("dark-future", "Raven", **data)


def things(*holders):
    counts = Counter()
    for path in (path for holder in holders for path in walk(holder.items)):
        counts[path.item.kind] += path.total
    return counts


def bag(name, *contents, count=1):
    return {"name": name, "weight": 1, "count": count, "contents": list(contents)}


@pytest.mark.parametrize(
    ("text", "name", "count"),
    [
        *[
            (t, "grenade", 3)
            for t in ("3 grenade", "3x grenade", "grenade x3", "3 × Grenades", "3xgrenade")
        ],
        ("1,000 grenades", "grenade", 1000),
        ("2 KNIVES", "knife", 2),
        ("Heavy-Armor", "heavy armour", 1),
        ("shortsword", "short sword", 1),
        ("pattern mine", "pattern mines", 1),
        ("5.56mm minigun", "5.56mm minigun", 1),
        ("2 5.56mm miniguns", "5.56mm minigun", 2),
        ("reload[weapon=SMG] x2", "magazine", 2),
        ("2 anvil[own, weight=50]", "anvil", 2),
    ],
)
def test_items_as_people_type_them(text, name, count):
    [item] = hero(carried=[text]).items
    assert (item.name, item.count) == (name, count)


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("grenad", 'Did you mean "grenade"'),
        ("2.5 grenades", "whole number"),
        ("-2 grenades", "whole number"),
        ("magazine", "needs its weapon"),
        ({"name": "anvil"}, "needs its weight"),
        ({"name": "anvil", "wieght": 3}, 'Did you mean "weight"'),
        ({"name": "anvil", "weight": True}, "not a number"),
        ({"item": "club", "load": 3}, "worked out"),
        (7, "expected an item"),
    ],
)
def test_bad_entries(entry, words):
    with pytest.raises(laden.LadenError, match=words):
        hero(carried=[entry])


def test_too_deep_nesting_is_refused():
    entry = "oil"
    for _ in range(24):
        entry = bag("bag", entry)
    assert len(list(walk(hero(carried=[entry]).items))) == 25
    with pytest.raises(laden.LadenError, match="nested over 24"):
        hero(carried=[bag("bag", entry)])


def test_a_rounded_input_is_noted():
    crumb = {"name": "crumb", "weight": 0.123456}
    party = read_party({"rules": "dark-future", "characters": {"A": {"carried": [crumb]}}})
    assert party["A"]["load"] == Fraction(1235, 10000)
    assert party.notes == ("characters.A.carried[0].weight: 0.123456 was rounded to 0.1235.",)


def test_changes_leave_the_old_character_alone():
    raven = hero(carried=["chainsaw", "3 grenades"])
    assert raven.add("2 grenades").find("grenade").count == 5
    assert raven.drop("grenade")["load"] == 12
    assert raven.drop("grenades")["load"] == raven.remove("all grenade")["load"] == 10
    assert raven.set(running=4)["sprint"] == 12
    assert raven["load"] == 13
    assert {raven, hero(carried=["chainsaw", "3 grenades"])} == {raven}


def test_an_ambiguous_pick_lists_phrases_that_work():
    vesna = laden.character("glog-cyberpunk", carried=["revolver", "revolver[wear=2]"])
    with pytest.raises(laden.LadenError, match=r'"revolver\[wear=0\]", "revolver\[wear=2\]"'):
        vesna.drop("revolver")
    assert vesna.remove("revolver[wear=0]").items[0].kind.given == (("wear", 2),)


def test_a_container_loop_is_refused():
    raven = hero(carried=[bag("A", bag("B"))])
    for inner in "AB":
        with pytest.raises(laden.Refused, match="inside itself"):
            raven.move("A", inner)


def test_taking_from_a_stack_of_containers_parts_them():
    raven = hero(carried=[bag("pouch", "2 grenades", count=3)]).remove("3 grenades")
    held = sorted((item.count, sum(c.count for c in item.contents)) for item in raven.items)
    assert held == [(1, 0), (1, 1), (1, 2)]


@given(st.lists(st.tuples(st.integers(0, 99), st.integers(1, 7), st.integers(0, 99)), max_size=12))
def test_moves_never_lose_or_double_a_thing(moves):
    raven = hero(carried=[bag("sack", bag("pouch", "3 clubs", "club", count=2), count=3), "5 oil"])
    start = things(raven)
    for which, count, where in moves:
        rows = [path.item for path in walk(raven.items)]
        targets = [*raven.places, *rows]
        try:
            raven = raven.move(
                Pick(rows[which % len(rows)].id, count), targets[where % len(targets)]
            )
        except laden.Refused:
            continue
        ids = [path.item.id for path in walk(raven.items)]
        assert things(raven) == start
        assert len(set(ids)) == len(ids)


def test_importing_laden_loads_nothing_heavy():
    heavy = "{'click', 'rich', 'numpy', 'ortools', 'litestar', 'sqlite3', 'rapidfuzz'}"
    code = f"import sys, laden; assert not {heavy} & set(sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
