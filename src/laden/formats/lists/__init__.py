"""Gear lists as people keep them: spreadsheets, Markdown and plain text.

`text`, `markdown` and `workbooks` turn a file into `lines`. Then, in order:

- `columns` finds the tables by their `headers`, and gives each column a role by its `titles`.
- `rows` reads each line by itself as a `row`: its name and `asides` in `labels`, and its other
  `cells`. A count may make `lots`, and a line of text may be a `series` of things.
- `outline` tells headings and remarks from things, by the rows around them.
- `topics` skips the parts of a note that are not about gear.
- `slots` reads what the layout says in a game of slots.
- `owners` and `containers` find whose each thing is, and where.
- `totals` settles whether a weight is for one thing or for the row.
- `entries` turns the rows into the data of a party file, with `vessels` as full as they say.

`sheet` takes one sheet through those steps, and `inventory` a whole file.

What they decide is a `reading`, which the user can see and correct. `writing` goes the other way.
"""
