"""Every reader of the graph gives what the naive interpreter gives."""

from contextlib import suppress
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import laden
from laden.base.documents import parse, to_json
from laden.party import evaluation
from laden.party.item import walk
from laden.party.picking import Pick
from laden.party.reader import read_party
from laden.party.writer import party_data
from laden.rulebook.extends import built_in
from tests.reference import RefCharacter
from tests.strategies import characters, rulebooks


def check(character):
    book, reference = character.rules.book, RefCharacter(character)
    view = laden.sheet(character)
    assert view.stats == character.values
    for name, value in book.character.items():
        right = getattr(reference, name)
        assert character[name] == right, name
        assert evaluation.work_out(character, value.term) == right, name
        assert laden.why(character, name).value == right, name

    def check_items(views, rows):
        by_id = {row._item.id: row for row in rows}
        for item in views:
            assert item.stats == {name: getattr(by_id[item.id], name) for name in item.stats}
            check_items(item.contents, by_id[item.id]._inside)

    check_items(view.items, reference._rows)


@pytest.mark.parametrize("game", built_in())
@given(data=st.data())
def test_shipped_rulebooks(game, data):
    check(data.draw(characters(laden.load_rules(game))))


@settings(max_examples=150)
@given(rulebooks().flatmap(characters))
def test_generated_rulebooks(character):
    check(character)


def singly(items):
    return tuple(
        replace(item, contents=singly(item.contents)).copy(1)
        for item in items
        for _ in range(item.count)
    )


@pytest.mark.parametrize("game", built_in())
@settings(max_examples=25)
@given(data=st.data())
def test_splitting_stacks_or_writing_the_party_out_changes_nothing(game, data):
    character = data.draw(characters(laden.load_rules(game)))
    assert replace(character, items=singly(character.items)).values == character.values
    party = laden.Party(character.rules).update(character)
    again = read_party(parse(to_json(party_data(party)), "JSON"))
    assert again.character() == character


@settings(max_examples=120)
@given(
    st.one_of(st.sampled_from(built_in()).map(laden.load_rules), rulebooks()).flatmap(characters),
    st.integers(0, 1_000).map(Random),
)
def test_totals_that_are_carried_through_edits_are_those_worked_out_afresh(character, rng):
    names = rng.choices(list(character.rules.book.character), k=2)
    things = [found.item for found in walk(character.items)]
    for _ in range(15 if things else 0):
        there = [found.item for found in walk(character.items)] or things
        some, to = Pick(rng.choice(there).id, 1), rng.choice([*character.places, *there])
        with suppress(laden.LadenError):
            match rng.randrange(3):
                case 0:
                    character = character.add(rng.choice(things), to)
                case 1:
                    character = character.remove(some)
                case 2:
                    character = character.move(some, to)
        if rng.random() < 0.7:
            afresh = replace(character)
            assert character.values == afresh.values
            assert [character[name] for name in names] == [afresh[name] for name in names]


def test_an_extreme_passes_to_the_next_best_only_when_the_last_of_its_leaders_goes():
    rules = laden.load_rules("dark-future")
    start = laden.character(rules, worn=["light armour", "2 heavy armours"])
    character, found = start, [start["armour_penalty"]]
    for name in ("heavy armour", "heavy armour", "light armour"):
        character = character.remove(name)
        found.append(character["armour_penalty"])
    assert found == [2, 2, 1, 0]
    assert start.remove("light armour")["armour_penalty"] == 2  # its own totals are as they were


@pytest.mark.parametrize(
    "formula",
    ["max(i.weight for i in gear)", "sum(g.weight for g in grouped(everything, weight))"],
)
def test_totals_keep_nothing_of_the_things_that_have_gone(formula):
    rules = laden.load_rules({"extends": "dark-future", "character": {"top": formula}})
    character = laden.character(rules, carried=["knife"])
    for weight in range(2, 20):
        character = character.add({"name": "rock", "weight": weight})
        assert character["top"] > 1
        character = character.remove("rock")
        assert character["top"] == 1
    afresh = replace(character)
    assert afresh["top"] == 1
    assert character.workings.totals == afresh.workings.totals
