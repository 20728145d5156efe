import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from laden import LadenError
from laden.explain.sheet import party_sheet
from laden.formats.foundry import is_export
from tests.foundry.actors import adds, bulky, dnd5e, effect, feat, gear, hero, item, pf2e, read

SCALE = {"title": "Pace", "configuration": {"type": "number", "scale": {"1": {"value": 5}}}}
FIFTH = dnd5e(
    gear("Pack", 5, "container", currency={"gp": 5}, capacity={"count": 9}, properties=["mgc"]),
    gear("Mail", 55, "equipment", [effect("system.strength", 3, 0, type="enchantment", origin="x")],
         type={"value": "heavy"}, strength=13, equipped=True),
    gear("Belt", 1, "equipment", [effect("system.abilities.str.value", 4, 21)], container="Pack",
         price={"value": 2, "denomination": "gp"}, attunement="required", attuned=True),
    item("Dwarf", "race", movement={"walk": "25", "units": "ft"}),
    item("Monk", "class", identifier="monk", levels=2, advancement=[SCALE]),
    effects=[
        effect("system.attributes.encumbrance.multipliers.overall", 1, 2, statuses=["prone"]),
        effect("system.attributes.movement.walk", 2, "@scale.monk.pace + @prof"),
    ],
)  # fmt: skip
SECOND = pf2e(
    bulky("Pack", {"value": 0, "heldOrStowed": 0.1, "capacity": 4, "ignored": 2}, "backpack",
          usage={"value": "wornbackpack"}, stowing=True),
    bulky("Mail", 2, "armor", strength=1, speedPenalty=-5, traits={"value": ["invested"]},
          baseItem="mail", subitems=[bulky("Spikes", 0.1, "weapon")]),
    bulky("Gold", 1, "treasure", category="coin", price={"value": {"gp": 1}}, containerId="Pack"),
    bulky("Shot", 0.1, "ammo", baseItem="rounds", price={"value": {"sp": 1}, "per": 5}),
    feat(
        adds("inventory.bulk.maxAddend", "@actor.level", predicate=[{"not": "self:armored"}]),
        {"key": "CreatureSize", "value": 1, "resizeEquipment": True},
        {"key": "FlatModifier", "selector": ["speed"], "type": "status", "value": 5},
    ),
    ancestry={"boosts": {"0": {"value": ["str"]}}, "voluntary": {"flaws": ["str"]}},
    build={"attributes": {"boosts": {"1": ["str"]}}},
)  # fmt: skip


def places(node, path=()):
    yield path
    if isinstance(node, dict | list):
        for key in node if isinstance(node, dict) else range(len(node)):
            yield from places(node[key], (*path, key))


ODD = st.sampled_from(
    [None, True, False, 0, -1, 0.5, 1e30, 10**12, 1e-40, float("nan"), float("inf"), "", " ", "7",
     "1/0", "9" * 300, "@", "\x1b[2J", "\ud800", "Pack", "container", "backpack", "armor", "lg",
     "dropped", [], [[]], [None], ["str"], {}, {"value": {}}, {"not": None}, {"or": 3}]
)  # fmt: skip


@pytest.mark.parametrize("actor", [FIFTH, SECOND], ids=["dnd5e", "pf2e"])
@settings(max_examples=300)
@given(data=st.data())
def test_a_damaged_actor_is_read_or_refused(actor, data):
    actor = copy.deepcopy(actor)
    for _ in range(data.draw(st.integers(1, 3))):
        *path, last = data.draw(st.sampled_from(list(places(actor))[1:]))
        node = actor
        for key in path:
            node = node[key]
        node[last] = copy.deepcopy(data.draw(ODD))
    try:
        party, notes = read(actor)
    except LadenError as error:
        assert str(error)
    else:
        assert len(party.holders) == 1
        assert party_sheet(party)
        assert all(note.isprintable() for note in notes)


@pytest.mark.parametrize("actor", [FIFTH, SECOND], ids=["dnd5e", "pf2e"])
def test_the_command_line_recognises_the_game_in_an_envelope_too(actor, cli, tmp_path):
    for document in (actor, {"foundryVersion": "13", "actor": actor}):
        (tmp_path / "hero.json").write_text(json.dumps(document), "utf-8")
        (found,) = json.loads(cli("sheet", "hero.json", "--json").stdout)["characters"]
        assert found["stats"]["speed"] == hero(actor)["speed"]


def test_the_metric_option_reaches_the_reader(cli, tmp_path):
    (tmp_path / "old.json").write_text(json.dumps(dnd5e(item("Rock", "loot", weight=3))), "utf-8")
    assert "load 3 kg" in cli("sheet", "old.json", "--option", "metric=true").output


def chain(length):
    return [gear(str(n), 1, "container", container=str(n + 1)) for n in range(length)]


@pytest.mark.parametrize(
    ("document", "words"),
    [
        ({"name": "Old", "data": {"currency": {}}, "items": []}, "too old.*export it again"),
        (pf2e(item("Old", "weapon", weight={"value": "L"})), "too old.*export it again"),
        (item("Wish", "spell") | {"_stats": {"systemId": "dnd5e"}}, "has no gear"),
        ([dnd5e(), dnd5e()], "several Foundry actors"),
        (dnd5e() | {"_stats": {"systemId": "swade"}}, 'system "swade"'),
        ({"name": "Other", "system": {"sanity": 50}, "items": []}, "another game"),
        (dnd5e(*chain(26)), "nested"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(document, words):
    assert is_export(document)
    with pytest.raises(LadenError, match=words):
        read(document)


def test_nesting_up_to_the_limit_is_read():
    assert hero(dnd5e(*chain(25)))["load"] == 25


@pytest.mark.parametrize("document", [[], 3, {"rules": "dnd5e", "characters": {}}, {"name": "x"}])
def test_other_json_is_not_an_actor(document):
    assert not is_export(document)
