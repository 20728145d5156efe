from collections import Counter
from itertools import product
from random import Random

import pytest

from laden import LadenError
from laden.rulebook.actions.dice import Dice


@pytest.mark.parametrize("count, sides", [(1, 1), (1, 20), (2, 6), (4, 3)])
def test_ways_equal_plain_enumeration(count, sides):
    throws = product(range(1, sides + 1), repeat=count)
    assert Dice("x", count, sides).ways() == Counter(map(sum, throws))


def test_rolls_reach_every_total_and_no_other():
    dice, rng = Dice.read("x", "2D4"), Random(1)
    assert {dice.roll(rng) for _ in range(400)} == set(range(2, 9))


@pytest.mark.parametrize("text", ["", "6", "d", "d0", "0d6", "101d6", "d1001", "d6+1", "9" * 5000])
def test_bad_dice_are_refused(text):
    with pytest.raises(LadenError, match="dice"):
        Dice.read("x", text)


@pytest.mark.parametrize("total", [1, 13, 2.0, "7", True])
def test_an_impossible_roll_is_refused(total):
    with pytest.raises(LadenError, match="from 2 to 12"):
        Dice("x", 2, 6).check(total)
