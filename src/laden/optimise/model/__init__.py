"""The rulebook, specialised to the things at hand.

`pool` lays out what can go where, with the `places`, the `containers` and the `shop`. `specialised`
turns a character's formulas into totals over it, `columns` at a time. `demands` adds the question's
`aims` and `conditions`, whose items `item_filters` finds. `layout` turns an answer back into gear.
"""
