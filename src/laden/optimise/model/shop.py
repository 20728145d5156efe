"""The catalogue's priced items, in the numbers that a budget could buy."""

from __future__ import annotations

from contextlib import suppress
from math import lcm

from laden.base import limits
from laden.base.errors import LadenError, located
from laden.base.numbers import Number, exact
from laden.optimise.questions import Question
from laden.party.character import Character
from laden.party.entries import read_item
from laden.party.item import Item

PURSE = "purse"  # as a budget: all the character's coins


class Shop:
    """With no budget it has no wares."""

    def __init__(self, question: Question) -> None:
        buyer, budget = question.characters[0], question.budget
        self.wares: list[Item] = []
        self.prices: dict[str, Number] = {}
        self.budget: Number = 0
        if budget is not None:
            with located("the budget"):
                self._stock(buyer, budget)
        self.scale = scale = lcm(*(price.denominator for price in self.prices.values()))
        self.scaled_prices = [int(price * scale) for price in self.prices.values()]
        self.scaled_budget = int(self.budget * scale)

    def _stock(self, buyer: Character, budget: Number | str) -> None:
        from laden.party.coinage import Mint
        from laden.play.money import price

        book = buyer.rules.book
        if budget == PURSE:
            self.budget = Mint(buyer.rules).funds(buyer)
        elif isinstance(budget, str) and any(e.field_values.get("coin") for e in book.catalogue):
            self.budget = Mint(buyer.rules).read(budget)
        else:
            self.budget = book.item["price"].input_domain.number(budget)
        if exact(self.budget) < 0:
            raise LadenError("a budget can't be below 0.")
        priced = False
        for entry in (entry for entry in book.catalogue if not entry.field_values.get("coin")):
            with suppress(LadenError):  # it has no price, or needs a field such as its weapon
                item = read_item(book, {"item": entry.name})
                each, priced = price(buyer.rules, item), True
                if count := min(self.budget // each, limits.COUNT):
                    self.wares.append(item.copy(count))
                    self.prices[entry.name] = each
        if not priced:
            raise LadenError(
                f"nothing in {book.name} has a price. Give prices in a house rule.",
                argument="catalogues",
            )
