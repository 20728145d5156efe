"""Updating a character from a file that is dropped on their page.

Nothing is kept between requests: the review and the change each work it out from the file.
"""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from laden.base.errors import LadenError
from laden.campaign import Entry, Table
from laden.formats.lists.reading import Basis, Corrections
from laden.formats.load import read_additions
from laden.formats.opening import Upload
from laden.merge import Choice, Side, Update, files_for
from laden.party.party import Party
from laden.play.operations import Scope
from laden.web.pages.templates import render
from laden.web.snapshot import Snapshot


class UpdateForm(Struct, frozen=True, forbid_unknown_fields=True):
    """What has been chosen in the review. `revision` is the one that it showed."""

    who: str
    choices: dict[str, Choice] = {}
    prefer: Side | None = None
    scores_only: bool = False
    weights: Basis | None = None  # of a list that leaves it open
    revision: int | None = None


def read_update(
    table: Table, party: Party, files: Sequence[Upload], form: UpdateForm
) -> tuple[Update, list[str], list[str]]:
    """The update that a viewer asks for, doubts about whose file it is, and notes on reading it."""
    character = party.character(form.who)
    table.check(Scope(frozenset([character.id])), party)
    corrections = Corrections(weights=form.weights)
    found = read_additions(party.rules, files, keep_rules=True, corrections=corrections)
    ((_, file),), doubts = files_for(party, [found.holders], character.id)
    update = Update(
        character.id,
        file,
        form.choices,
        form.prefer,
        scores_only=form.scores_only,
        for_player=table.player is not None,
    )
    return update, doubts, found.notes


def review(table: Table, now: Snapshot, files: Sequence[Upload], form: UpdateForm) -> str:
    party, context = now.started, {"now": now, "form": form, "files": files}
    try:
        update, doubts, notes = read_update(table, party, files, form)
    except LadenError as error:
        if not any(each.argument == "weights" for each in error.details):
            raise
        return render("parts/update.html", **context, preview=None, question=str(error))
    preview = update.preview(party)
    preview = replace(preview, notes=[*doubts, *preview.notes])
    return render("parts/update.html", **context, preview=preview, notes=notes, file=update.file)


def apply(
    table: Table, party: Party, files: Sequence[Upload], form: UpdateForm, request_id: str | None
) -> Entry:
    update, *_ = read_update(table, party, files, form)
    return table.apply(update, request_id=request_id, seen=form.revision)
