"""Names, ids, and what the journal says of a change."""

import pytest

import laden
from laden import LadenError, Refused
from laden.campaign import Campaign, Forbidden
from laden.party.reader import read_party
from laden.party.secrets import concealed
from laden.party.writer import party_data
from laden.play import operations as ops


def party_of(rules, stashes=None, **characters):
    return read_party({"rules": rules, "characters": characters, "stashes": stashes or {}})


def test_a_pouch_that_stays_overfull_is_neither_solved_nor_new():
    party = party_of("dnd5e", Mira={"carried": [{"item": "pouch", "contents": ["400 gp"]}]})
    assert laden.problems(party["Mira"])
    for operation in (ops.Add("Mira", "gp", "pouch"), ops.Pay("Mira", "1 gp")):
        (change,) = operation.run(party).differences
        assert (change.new_problems, change.solved_problems) == ([], [])


def test_a_rename_keeps_gear_history_and_id(game, cli):
    ann = game.party["Ann"]
    game.apply(ops.Give("Ann", "knife", "Bo"))
    assert cli("rename", game.path, "ann", "Annika").stdout == "Ann is now called Annika.\n"
    cli("rename", game.path, "Hoard", "Vault")
    assert cli("rename", game.path, "sword", "Old Biter").stdout.startswith("Annika's sword is now")
    cli("rename", game.path, "torch", "brand", "--who", "Vault")
    party = game.party
    assert [holder.name for holder in party.holders] == ["Annika", "Bo", "Cy", "Vault"]
    assert party.holder(ann.id).find("Old Biter").id == ann.find("sword").id
    assert party["Annika"].find("sword").name == "Old Biter"
    assert party.holder("Vault").find("brand").count == 10
    while game.next("undo"):
        game.undo()
    assert game.party.holder(ann.id) == ann


def test_a_rename_that_is_unclear_or_taken_is_refused(game, cli):
    assert "already" in cli("rename", game.path, "Ann", "bo", status=1).stderr
    assert "--who" in cli("rename", game.path, "knife", "shiv", status=2).stderr
    cli("rename", game.path, "Ann", "ANN")


def test_an_id_never_comes_to_mean_someone_else(game):
    game.apply(ops.Batch((ops.Join("Goblin"), ops.Join("Goblin 2"))))
    goblin = game.party["Goblin"].id
    game.apply(ops.Leave(goblin))
    game.apply(ops.Join("Goblin"))
    with pytest.raises(Refused, match=r"is gone\. .* by GM: Goblin leaves"):
        game.apply(ops.Leave(goblin))


def test_notes_are_kept_and_exported(game, cli):
    cli("note", game.path, "Ann", "Owes the guild.\nTwice.")
    cli("note", game.path, "Hoard", "Damp.", "--item", "torch")
    cli("export", game.path, "-o", "out.toml")
    for party in (Campaign.open(game.path).party, laden.load("out.toml")):
        assert party["Ann"].note == "Owes the guild.\nTwice."
        assert party.holder("Hoard").find("10 torches").kind.note == "Damp."


@pytest.mark.parametrize("seen", [None, 0, 2])
@pytest.mark.parametrize("by_id", [False, True])
def test_whoever_comes_second_is_told_who_took_it(game, seen, by_id):
    knife = ops.Pick(game.party.holder("Hoard").find("knife").id) if by_id else "knife"
    game.apply(ops.Give("Hoard", knife, "Cy"), by="Cy")
    game.apply(ops.Give("Hoard", "torch", "Ann"))
    with pytest.raises(Refused, match="by Cy: Cy takes knife from Hoard"):
        game.apply(ops.Give("Hoard", knife, "Bo"), seen=seen)


@pytest.mark.parametrize(
    "change", [ops.Set("Bo", {"strength": 3}), ops.SetRulings({"heavy": True})]
)
def test_an_arrangement_is_stale_once_its_figures_change(game, change):
    after = game.party.give("Hoard", "Bo", "10 torches")
    arrange = ops.Arrange.like([after.holder("Hoard"), after["Bo"]])
    game.apply(ops.Add("Cy", "rock"))
    game.apply(change)
    with pytest.raises(Refused, match="since you looked"):
        game.apply(arrange, seen=0)
    game.undo()
    assert game.apply(arrange, seen=0).summary == "Bo takes 10 × torch."


def test_a_destination_that_is_both_a_character_and_a_thing_lists_the_choices():
    party = party_of("dnd5e", {"Purse": ["50 gp", "mule"]}, Mule={})
    with pytest.raises(LadenError, match=r"could be Mule, or the mule .*to mule\[n=1\]") as caught:
        ops.Buy("Purse", "6 feed to Mule").run(party)
    assert caught.value.code == "ambiguous"
    assert (
        ops.Buy("Purse", "6 feed", "mule[n=1]")
        .run(party)
        .party.holder("Purse")
        .find("mule")
        .contents
    )
    assert "(mule)" in ops.Buy("Purse", "6 feed to mule[n=1]").run(party).summary


@pytest.mark.parametrize(
    ("operation", "summary"),
    [
        (ops.Set("Mira", {"dwarf": True}), "Mira gains the trait dwarf."),
        (ops.Set("Mira", {"pin.speed": 5}), "Mira's speed is pinned at 5 ft."),
        (ops.Set("Mira", {"pin.speed": ""}), "Mira's speed is no longer pinned."),
        (ops.Set("Mira", {"strength+": 1}), "Mira: strength 12 \u2192 13."),
        (ops.SetEffects("Mira", []), "Mira is no longer under belt: strength + 2."),
        (ops.Remove("Mira", "1 rations"), "Mira loses 1 × rations (4 left)."),
        (ops.Remove("Mira", "all rations"), "Mira loses 5 × rations (none left)."),
        (ops.Change("Mira", "1 rations", {"weight": 1}), "Mira's rations: weight 2 \u2192 1."),
        (ops.SetRulings({"variant": True}), "Ruling: variant is now on."),
    ],
)
def test_changes_are_told_in_words(operation, summary):
    belt = {"on": "strength", "add": 2, "name": "belt"}
    party = party_of("dnd5e", Mira={"strength": 12, "carried": ["5 rations"], "effects": [belt]})
    assert operation.run(party).summary == summary


@pytest.mark.parametrize("fixed", ["cursed", "cursed and held", "cursed and luck < 1"])
def test_what_is_fixed_is_a_value_of_the_rulebook(fixed):
    rules = {
        "character": {"luck": 0},
        "item": {"cursed": False, "fixed": fixed},
        "catalogue": {"axe": {"cursed": True}, "rope": {}},
    }
    party = party_of(rules, Ann={"held": ["axe"], "carried": ["rope"]}, Bo={})
    for operation in (ops.Drop("Ann", "axe"), ops.Give("Ann", "axe", "Bo")):
        with pytest.raises(Refused, match="fixed"):
            operation.run(party)
    assert ops.Give("Ann", "everything", "Bo").run(party).summary == "Ann gives rope to Bo."


def test_what_is_a_coin_is_a_value_of_the_rulebook():
    rules = {
        "item": {"minted": False, "coin": "minted"},
        "catalogue": {"mark": {"minted": True, "price": 1}, "rope": {"price": 3}},
    }
    party = party_of(rules, Ann={"carried": ["5 marks"]})
    assert ops.Buy("Ann", "rope").run(party).party["Ann"].find("mark").count == 2


def test_a_player_changes_only_their_own_and_the_stashes(game):
    ann = game.seat(game.party["Ann"].id)
    ann.apply(ops.Give("Hoard", "knife", "Bo"))
    game.apply(ops.Rename("Ann", "Annika"))
    for operation in (ops.Remove("Bo", "rock"), ops.Join("Di"), ops.Set("Annika", {"pin.load": 0})):
        with pytest.raises(Forbidden):
            ann.apply(operation)
    with pytest.raises(Forbidden, match="only your own"):
        ann.undo()
    game.undo()
    assert ann.undo().by == "Ann"


def test_errors_are_data_that_name_no_flag():
    with pytest.raises(LadenError) as caught:
        party_of("dark-future", Raven={"carried": ["club", "chainsow"]})
    (mistake,) = caught.value.details
    assert (mistake.code, mistake.thing) == ("unknown", "chainsow")
    assert mistake.path == ("characters.Raven.carried[1]",)
    with pytest.raises(LadenError) as caught:
        party_of("dark-future", Raven={}, Moth={}).character()
    assert caught.value.details[0].argument == "who"
    assert "--" not in str(caught.value)


def test_a_first_weight_is_not_told_as_a_change_from_0():
    party = party_of("dnd5e", Mira={"carried": ["idol[own, unweighed]"]})
    summary = ops.Change("Mira", "idol", {"weight": 3}).run(party).summary
    assert summary == "Mira's idol: weight unknown \u2192 3."


def test_a_rename_never_replaces_someone_whose_name_is_all_punctuation():
    party = party_of("dnd5e", {"---": ["torch"]}, Mira={})
    with pytest.raises(Refused, match="already"):
        ops.Rename("Mira", "---").run(party)


def test_nobody_can_be_called_by_an_id(game):
    for operation in (ops.Rename("Ann", game.party["Bo"].id), ops.Join(game.party["Bo"].id)):
        with pytest.raises(LadenError, match="looks like an id"):
            game.apply(operation)


def test_players_never_learn_of_a_thing_that_is_disguised_as_it_arrives(game):
    steps = (
        ops.Add("Cy", "sword"),
        ops.Move("Cy", "sword", "held"),
        ops.Disguise("Cy", "sword", "bar"),
    )
    assert "sword" in game.apply(ops.Batch(steps)).summary
    game.undo()
    told = game.seat(game.party["Cy"].id).log(2)
    assert told[0].summary.startswith("Cy gets bar.")
    assert "sword" not in repr(told)


def test_players_are_not_told_how_new_rules_round_a_secret_price(tmp_path):
    gem = {"name": "ruby", "price": "123.45678", "cover": "pebble"}
    party = party_of(
        {"title": "Fine", "item": {"price": {"step": "0.00001"}}}, Mira={"carried": [gem]}
    )
    game = Campaign.create(tmp_path / "game.laden", party)
    entry = game.apply(ops.Adopt({"title": "Plain"}))
    assert "123.4" in repr(entry.details["notes"])
    assert "123.4" not in repr(game.seat(party["Mira"].id).log())


def test_everything_is_identified_at_once_wherever_it_is():
    bag = {"item": "bag of holding", "cover": "sack", "count": 2, "contents": ["dagger[cover=pin]"]}
    party = party_of("dnd5e", {"Hoard": [bag, "torch"]})
    known = ops.Identify("Hoard", "everything").run(party).party
    assert [kind.cover for kind in known.holder("Hoard").gear.kinds()] == [""] * 3
    with pytest.raises(Refused, match="nothing unidentified"):
        ops.Identify("Hoard", "all").run(known)


def test_an_unidentified_thing_weighs_what_the_rules_work_out_for_it():
    party = party_of("dark-future", Moth={"carried": ["magazine[weapon_weight=20, cover=box]"]})
    seen = concealed(party)
    assert seen["Moth"]["load"] == party["Moth"]["load"] == 4
    assert read_party(party_data(seen))["Moth"]["load"] == 4
