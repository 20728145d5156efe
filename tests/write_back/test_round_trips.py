"""Whatever happens to the gear, the written file says so, and says nothing else."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from laden import LadenError
from laden.party.edit import HolderDraft
from laden.party.item import walk
from tests.write_back.sheets import all_but_gear, dnd5e, gcs, pf2e, read, updated, upload, write

NEW = {
    dnd5e: [
        *("3 torch", "+1 longsword", "mithral plate armor", "explorer's pack", "2 sack", "40 gp"),
        *("bag of holding", "gauntlets of ogre power", "idol[own, weight=4, price=0.5]", "7 sp"),
    ],
    pf2e: [
        *("+1 striking rapier", "full plate", "adventurer's pack", "2 sack", "1400 gp", "7 sp"),
        *("25 arrow", "tower shield", "lifting belt", "idol[own, bulk=2, price=0.005]"),
    ],
    gcs: ["3 idol[own, weight=4, price=25]", "40 $", "sack[own, weight=1, reduces_percent=50]"],
}
SORTS = ["add", "add", "remove", "split", "bag", "carried", "worn", "held", "dropped"]
STEPS = st.lists(st.tuples(st.sampled_from(SORTS), *[st.integers(0, 99)] * 2), max_size=8)
# Their effects act once for the whole row, and in Laden for just one of it.
SHARED_EFFECTS = ("Charm", "Ring")


def after(character, new, sort, pick, other):
    found = [each for each in walk(character.items) if each.item.name not in SHARED_EFFECTS]
    if sort == "add" or not found:
        return character.add(new[pick % len(new)])
    thing, draft = found[pick % len(found)], HolderDraft(character, [])
    picked = [(thing, 1 if sort in ("worn", "held") else 1 + other % thing.total)]
    bags = [each for each in found if each.item.name.lower() in ("backpack", "sack", "quiver")]
    with suppress(LadenError):  # such as a bag inside itself
        if sort == "remove":
            draft.remove(picked)
        elif sort == "split":
            draft.set_apart(picked)
        elif sort != "bag":
            draft.move(picked, sort)
        elif bags:
            draft.move(picked, bags[other % len(bags)].item.id)
        return draft.holder
    return character


@pytest.mark.parametrize("make", NEW)
def test_with_no_change_the_output_is_the_input(make):
    written = write(read(make()), make())
    assert (written.content, written.is_changed, written.notes) == (upload(make())[1], False, [])


@pytest.mark.parametrize("make", NEW)
@settings(max_examples=40)
@given(steps=STEPS, later=STEPS)
def test_random_changes_go_into_the_file_and_never_come_back(make, steps, later):
    ours = read(make())
    for step in steps:
        ours = after(ours, NEW[make], *step)
    written = write(ours, make())
    file = json.loads(written.content)
    assert not written.conflicts
    assert read(file).values == ours.values
    assert all_but_gear(file) == all_but_gear(make())
    assert write(ours, file).changes == []
    for step in later:
        ours = after(ours, NEW[make], *step)
    assert updated(ours, file) == ours  # the player has imported it
    assert updated(ours, make()) == ours  # or has not
    assert updated(updated(ours, file), file) == ours
