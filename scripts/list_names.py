"""Write down the names that the built-in rulebooks have at the latest version.

Run it before a release, after raising `versions.LATEST` if that version is out already. Until
then, a new name gives way to any rulebook that declares the same one.
"""

import json

from laden.rulebook import extends, versions
from laden.rulebook.rules import open_rulebook

added = {}
for game in [extends.COMMON, *extends.built_in()]:
    names = versions.names_in(extends.flatten(game))
    if game != extends.COMMON:
        names["catalogue"] |= set(open_rulebook(game, None).catalogue.names)
    for number in range(1, versions.LATEST):
        earlier = json.loads((versions.FOLDER / f"{number}.json").read_bytes()).get(game, {})
        names = {section: own - set(earlier.get(section, ())) for section, own in names.items()}
    added[game] = {section: sorted(own) for section, own in names.items() if own}
lines = ",\n".join(f"{json.dumps(game)}: {json.dumps(own)}" for game, own in added.items())
(versions.FOLDER / f"{versions.LATEST}.json").write_text(f"{{\n{lines}\n}}\n")
