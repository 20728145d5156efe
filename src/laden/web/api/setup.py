"""What only the GM does: starting the campaign, and bringing in files."""

from __future__ import annotations

from litestar import post
from litestar.datastructures import UploadFile
from litestar.params import FromQuery, JSONBody, MultipartBody
from msgspec import Struct

from laden.base import limits
from laden.formats.load import load_uploads, read_additions
from laden.formats.samples import sample
from laden.party.party import Party
from laden.play.operations import joining
from laden.rulebook.rules import Rules, open_rulebook
from laden.web.access import AuthedRequest, gm_only
from laden.web.api.answers import ChangeReport, Signed, report

NOTES = 12  # of an import's, in the answer


class Start(Signed):
    game: str
    sample: bool = False


class Upload(Struct):
    files: list[UploadFile]


@post("/start", status_code=200, guards=[gm_only])
async def start(request: AuthedRequest, data: JSONBody[Start]) -> ChangeReport:
    """Start the campaign under a built-in game, empty or with its sample party."""

    def make() -> ChangeReport:
        party = sample(data.game) if data.sample else Party(Rules(open_rulebook(data.game, None)))
        return report(request.served.start(party))

    return await request.served.change(make)


@post("/import", status_code=200, guards=[gm_only], request_max_body_size=limits.FILE_BYTES)
async def upload(
    request: AuthedRequest,
    data: MultipartBody[Upload],
    rules: FromQuery[str | None] = None,
) -> ChangeReport:
    """Start the campaign from files, or add their characters and stashes to it.

    `rules` is the built-in game for a first file that names none, such as a spreadsheet.
    """
    served = request.served
    files = [(file.filename, await file.read()) for file in data.files]

    def make() -> ChangeReport:
        if request.now.party is None:
            party = load_uploads(files, rules)
            entry, notes = served.start(party), list(party.notes)
        else:
            found = read_additions(request.party.rules, files, keep_rules=True)
            entry, notes = request.table.apply(joining(found.holders)), found.notes
        if notes[NOTES:]:
            notes[NOTES:] = [f"And {len(notes) - NOTES} more notes."]
        return report(entry, notes)

    return await served.change(make)


ROUTES = [start, upload]
