"""A character and a stash to ask questions of."""

from laden.party.reader import read_party


def party(rules, stash=(), options=None, **character):
    data = {"rules": rules, "characters": {"A": character}, "stashes": {"S": [*stash]}}
    return read_party(data | {"options": options or {}})


def thing(name, weight, price=0, **more):
    return {"name": name, "weight": weight, "price": price, **more}


def moves(answer):
    return [str(move) for move in answer.moves]
