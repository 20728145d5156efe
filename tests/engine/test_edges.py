"""Unusual rulebooks and inventories, with their right values."""

import pytest

import laden
from laden.explain.page import page
from laden.play import operations as ops


def someone(values, **data):
    return laden.character(laden.load_rules({"character": values}), **data)


def test_a_conditional_keeps_the_order_of_its_choices():
    size = {"default": "small", "choices": ["small", "medium", "large"]}
    ogre = someone({"size": size, "enlarged": True, "now": "'large' if enlarged else size"})
    assert (ogre.ask("now >= 'medium'"), ogre.ask("rank(now)")) == (True, 2)


def test_effects_and_pins_on_a_value_with_many_decimal_places():
    hero = someone({**dict.fromkeys("abcdefg", 2), "all_of": "a * b * c * d * e * f * g"})
    assert hero.with_effects([{"on": "all_of", "add": 1}])["all_of"] == 129
    assert hero.pin(all_of=500)["all_of"] == 500


def test_a_character_can_have_text():
    hero = someone({"home": {"type": "text"}, "local": "home == 'Hollow'"}, home="hollow")
    assert hero["local"] is True
    assert hero.pin(home="elsewhere")["local"] is False
    assert hero.with_effects([{"on": "home", "set": "far"}])["home"] == "far"


def test_a_sum_of_many_effects():
    traits = {"gifted": {"effects": [{"on": "luck", "add": 1}] * 1_500}}
    rules = laden.load_rules({"character": {"luck": 0}, "traits": traits})
    assert laden.character(rules, traits=["gifted"])["luck"] == 1_500


def test_many_stacks_are_taken_and_changed_together():
    bags = {"item": "sack", "count": 2, "contents": ["3 torches", "rope"]}
    hero = laden.character("dnd5e", carried=["torch", bags, "2 torches"])
    assert [count for _, count in hero.pick("all torches")] == [1, 6, 2]
    assert hero.remove("all torches") == laden.character(
        "dnd5e", carried=[{**bags, "contents": ["rope"]}]
    )
    assert hero.change("all torches", weight=2)["load"] == hero["load"] + 9


@pytest.mark.parametrize(
    "operation",
    [
        ops.Add("A", "rock[weight=1.23456]"),
        ops.Buy("A", "rock[weight=1.23456]"),
        ops.Change("A", "rock", {"weight": "1.23456"}),
        ops.Set("A", {"luck": "1.23456"}),
        ops.Set("A", {"pin.luck": "1.23456"}),
    ],
)
def test_a_change_says_what_it_rounded(operation):
    catalogue = {"rock": {"price": 1}, "coin": {"price": 1, "coin": True}}
    rules = laden.load_rules(
        {"character": {"luck": 0}, "item": {"weight": 0}, "catalogue": catalogue}
    )
    party = laden.Party(rules).update(laden.character(rules, "A", carried=["rock", "coin"]))
    assert operation.run(party).summary.endswith("1.23456 was rounded to 1.2346.")


def test_the_page_of_a_rulebook_with_a_faulty_action():
    with pytest.raises(laden.LadenError, match=r"actions\.wait: expected a table"):
        page(laden.load_rules({"actions": {"wait": "100"}}))
