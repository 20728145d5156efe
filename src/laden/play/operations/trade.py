"""Operations with money."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from typing import Any

from msgspec.structs import replace

from laden.base.errors import LadenError, Refused, located, quote
from laden.base.numbers import Number, exact
from laden.explain.tell.words import contents
from laden.party.coinage import face_value
from laden.party.deeds import Bought, Paid, Shared, Sold
from laden.party.draft import Draft
from laden.party.edit import HolderDraft
from laden.party.holder import Holder
from laden.party.item import Item
from laden.party.picking import ItemRef, Picked
from laden.play.money import Purse, price, unpacked
from laden.play.operations.base import OnHolder, OnItem, remark
from laden.play.operations.gear import new_item


class Buy(OnHolder, frozen=True, tag="buy"):
    """Buy something at its catalogue price, or for `price` in all, such as "4 gp 3 sp"."""

    item: str | dict[str, Any]
    to: ItemRef | None = None
    price: str | None = None

    def plan(self, draft: Draft) -> None:
        buyer, notes = draft.holder(self.who), list[str]()
        purse, (item, target) = Purse(buyer), new_item(draft, self.who, self.item, self.to, notes)
        if self.price is None:
            cost = purse.mint.round_up(price(draft.rules, item))
        else:
            cost = purse.mint.read(self.price)
        purse.check_funds(cost)  # before any coins that come with the item
        # The item goes in first, since paying can part the stack of bags that `to` names.
        with draft.collecting() as goods:
            buyer.add(item, target)
        with draft.collecting() as coins:
            purse.spend(cost)
        draft.log.append(Bought(buyer.id, (*goods, *coins), cost, tuple(goods)))
        remark(draft, notes)


class Sell(OnItem, frozen=True, tag="sell"):
    """Sell something at its catalogue price. `price` is a sum for all of it, or such as "50%"."""

    price: str | None = None

    def plan(self, draft: Draft) -> None:
        seller = draft.holder(self.who)
        purse, picked = Purse(seller), self._wares(seller)
        asked = "100%" if self.price is None else self.price.strip()
        if asked.endswith("%"):
            with located("price"):
                if (share := Fraction(exact(asked[:-1]), 100)) < 0:
                    raise LadenError("it can't be below 0.")
            sold = (replace(found.item, count=count) for found, count in picked)
            gain = purse.mint.round_down(sum(_fetches(seller, item, share) for item in sold))
        else:
            gain = purse.mint.read(asked)
        with draft.collecting() as goods:
            seller.remove(picked)
        with draft.collecting() as coins:
            purse.receive(purse.mint.coins(gain))
        draft.log.append(Sold(seller.id, (*goods, *coins), gain, tuple(goods)))

    def _wares(self, seller: HolderDraft[Holder]) -> Picked:
        picked = seller.pick(self.item)
        if seller.picker.means_everything(self.item):
            picked = [each for each in picked if not face_value(seller.rules, each[0].item.kind)]
            if not picked:
                raise Refused(f"{seller.name} has nothing to sell but money.")
        seller.check_loose(picked, contents_too=True)
        for item in (found.item for found, _ in picked):
            if not unpacked(seller.rules, item):
                raise Refused(
                    f"{quote(item.name)} holds {contents(item.contents)}. Empty it first."
                )
        return picked


def _fetches(seller: HolderDraft[Holder], item: Item, share: Fraction) -> Number:
    """Money keeps its value, whatever share of their price other things fetch."""
    return face_value(seller.rules, item.kind) * item.count or share * price(seller.rules, item)


class Pay(OnHolder, frozen=True, tag="pay"):
    """Pay a sum such as "4 gp 3 sp", to `taker` or else out of the game.

    From Python, `amount` may also be an exact number, in the unit of prices.
    """

    amount: str
    taker: str | None = None

    def plan(self, draft: Draft) -> None:
        purse = Purse(draft.holder(self.who))
        taker = None if self.taker is None else draft.holder(self.taker)
        amount, named = purse.mint.read(self.amount), purse.mint.named(self.amount)
        has_them = named and Counter(named) <= purse.coins
        with draft.collecting() as events:
            purse.spend(amount, named)
            if taker:
                Purse(taker).receive(named if has_them else purse.mint.coins(amount))
        draft.log.append(Paid(purse.owner.id, tuple(events), amount, taker.id if taker else None))


class Split(OnHolder, frozen=True, tag="split"):
    """Share a holder's coins evenly `among` some, or all who take a share. The rest stays."""

    among: tuple[str, ...] = ()

    def plan(self, draft: Draft) -> None:
        purse, takers = Purse(draft.holder(self.who)), self._takers(draft)
        if not takers:
            raise Refused("there is nobody to share among.")
        with draft.collecting() as events:
            share = purse.share(len(takers))
            left = purse.funds
            for taker in takers:
                Purse(draft.holder(taker)).receive(share)
        draft.log.append(
            Shared(purse.owner.id, tuple(events), purse.mint.total(share), takers, left)
        )

    def _takers(self, draft: Draft) -> tuple[str, ...]:
        if self.among:
            return tuple(dict.fromkeys(draft.holder(who).id for who in self.among))
        takes_share = draft.rules.book.builtin("takes_share", "character").name
        return tuple(each.id for each in draft.party.characters.values() if each[takes_share])
