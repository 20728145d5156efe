from fractions import Fraction

import pytest
from msgspec.structs import replace

import laden
from laden import LadenError, Refused
from laden.campaign import Campaign, staleness
from laden.play import operations as ops
from laden.play.operations import Pick


def house(game, **sections):
    return laden.load_rules({"extends": game.party.rules.book.source, **sections}).book


def test_undo_and_redo_walk_the_history(game):
    states = [game.party]
    for operation in [ops.Leave("Ann"), ops.SetRulings({"heavy": True}), ops.Join("Di")]:
        game.apply(operation)
        states.append(game.party)
    for _ in range(2):
        for state in states[-2::-1]:
            game.undo()
            assert game.party == state
        assert list(game.party.characters) == ["Ann", "Bo", "Cy"]
        with pytest.raises(Refused, match="nothing to undo"):
            game.undo()
        for state in states[1:]:
            game.redo()
            assert game.party == state
        with pytest.raises(Refused, match="nothing to redo"):
            game.redo()


def test_an_entry_names_those_it_touched_in_one_order(game):
    entry = game.apply(ops.Batch([ops.Add(who, "knife") for who in ("Cy", "Ann", "Bo")]))
    assert entry.reach.changes == game.log(1)[0].reach.changes == ("Ann", "Bo", "Cy")


def test_a_new_change_ends_redo_and_the_journal_keeps_everything(game):
    game.apply(ops.Add("Bo", "knife"), by="Ann")
    assert game.next("undo").by == "Ann"
    undone = game.undo(by="Bo")
    assert (undone.original, undone.reach.changes) == (1, ("Bo",))
    assert game.next("redo").revision == 1
    game.apply(ops.Add("Bo", "torch"))
    assert game.next("redo") is None
    assert [(e.by, e.summary) for e in game.log(3)] == [
        ("Ann", "Bo gets knife."),
        ("Bo", "Undone: Bo gets knife."),
        ("GM", "Bo gets torch."),
    ]
    assert [entry.revision for entry in game.log(5, before=2)] == [0, 1]


def test_the_answer_is_exact_and_is_what_the_log_and_the_preview_say(game):
    operation = ops.Set("Bo", {"strength": 11})
    preview = game.preview(operation)
    assert game.revision == 0
    entry = game.apply(operation)
    third = next(shift for shift in entry.differences[0].shifts if shift.name == "third")
    assert (third.before, third.after) == (Fraction(10, 3), Fraction(11, 3))
    assert entry.differences == preview.differences
    assert Campaign.open(game.path).log(1) == [entry]


def test_dice_are_logged_and_redo_does_not_roll_again(cli):
    game = Campaign.create("g.laden", laden.load("examples/glog-cyberpunk.toml"))
    entry = game.apply(ops.Do("Grom", "attack", "revolver", rolls=(20,)))
    assert [roll.total for roll in game.log(1)[0].dice][:1] == [20]
    after = game.party
    game.undo()
    assert game.redo().original == entry.revision
    assert game.party == after


def test_a_request_sent_twice_acts_once(game):
    give = ops.Give("Hoard", "torch", "Bo")
    first = game.apply(give, request_id="a", seen=0)
    game.undo(request_id="b")
    assert Campaign.open(game.path).apply(give, request_id="a", seen=0) == first
    assert game.undo(request_id="b").revision == game.revision == 2
    with pytest.raises(LadenError, match="another change"):
        game.apply(ops.Drop("Ann"), request_id="a")


def stale_cases(party):
    hoard, ann = party.holder("Hoard"), party["Ann"]
    knife, torches = Pick(hoard.find("knife").id), hoard.find("torch").id
    pack, sword = Pick(ann.find("backpack").id), Pick(ann.find("sword").id)
    one = ops.Give("Hoard", Pick(torches, 1), "Bo")
    take = ops.Give("Hoard", knife, "Bo")
    heavy = ops.SetRulings({"heavy": True})
    return {
        "last item": (ops.Give("Hoard", knife, "Cy"), take),
        "last item, in a batch": (ops.Remove("Hoard", knife), ops.Batch((one, take))),
        "a smaller stack": (one, ops.Remove("Hoard", Pick(torches))),
        "other contents": (ops.Move("Ann", "pouch", pack), ops.Remove("Ann", pack)),
        "other wear": (ops.Change("Ann", sword, {"wear": 3}), ops.Sell("Ann", sword)),
        "the same input": (ops.Set("Bo", {"strength": 3}), ops.Set("Bo", {"Strength": 4})),
        "effects": (ops.SetEffects("Bo", [{"on": "load", "add": 1}]), ops.SetEffects("Bo", [])),
        "more coins": (ops.Pay("Ann", "1 gp", "Hoard"), ops.Split("Hoard")),
        "a taker who left": (ops.Leave("Bo"), take),
        "a leaver with more": (take, ops.Leave("Bo")),
    }, {
        "one each of a stack": (one, one),
        "another item": (one, take),
        "another holder": (ops.Drop("Ann"), take),
        "another setting": (ops.Set("Bo", {"pin.load": 3}), ops.Set("Bo", {"strength": 4})),
        "a ruling": (heavy, take),
        "a purchase": (ops.Buy("Ann", "torch"), ops.Buy("Ann", "knife")),
    }  # fmt: skip


def test_a_stale_change_is_refused_only_when_what_it_relies_on_has_changed(game):
    clashes, harmless = stale_cases(game.party)
    for name, (theirs, mine) in (clashes | harmless).items():
        seen = game.revision
        game.apply(theirs, by="Cy")
        if name in clashes:
            with pytest.raises(Refused, match=r"since you looked|by Cy"):
                game.apply(mine, seen=seen)
        else:
            game.apply(mine, seen=seen)
            game.undo()
        game.undo()


def test_a_stale_undo_a_changed_price_and_a_very_old_view_are_refused(game, monkeypatch):
    game.adopt(house(game, catalogue={"knife": {"price": 3}}))
    with pytest.raises(Refused, match="since you looked"):
        game.undo(seen=0)
    with pytest.raises(Refused, match="since you looked"):
        game.apply(ops.Buy("Ann", "knife"), seen=0)
    monkeypatch.setattr(staleness, "OLDEST_VIEW", 0)
    for seen in (0, -1, 99):
        with pytest.raises(Refused, match="out of date"):
            game.apply(ops.Drop("Ann"), seen=seen)


def test_adopting_house_rules_is_previewed_seen_by_others_and_undone(game):
    other, book = Campaign.open(game.path), house(game, catalogue={"rock": {"weight": 7}})
    preview = game.adopt(book, preview=True)
    assert str(preview).splitlines()[1:] == ["Bo: load 2 \u2192 7"]
    assert other.party["Bo"]["load"] == 2
    game.adopt(book)
    assert other.party["Bo"]["load"] == 7
    other.undo()
    assert game.party["Bo"]["load"] == 2


def test_rules_that_the_party_does_not_fit_are_refused(game):
    with pytest.raises(Refused, match=r'Bo.carried\[0\]: no item "rock"'):
        game.adopt(house(game, catalogue={"rock": False}))
    assert game.revision == 0


def test_copies_of_a_character_get_ids_of_their_own(game, tmp_path):
    party = game.party.update(replace(game.party["Bo"], name="Twin"))
    party = Campaign.create(tmp_path / "twins.laden", party).party
    assert party["Bo"].find("rock").id != party["Twin"].find("rock").id


@pytest.mark.parametrize(
    "operation",
    [ops.Leave("Goblin"), ops.Remove("Goblin", "knife"), ops.Give("Ann", "knife", "Goblin")],
)
def test_a_name_that_has_come_to_mean_someone_else_is_stale(game, operation):
    game.apply(ops.Bring({name: {"carried": ["knife"]} for name in ("Goblin", "Goblin 2")}))
    seen = game.revision
    game.apply(ops.Leave("Goblin"))
    with pytest.raises(Refused, match="Goblin leaves"):
        game.apply(operation, seen=seen)
