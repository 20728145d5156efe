"""D&D Beyond's PDF. The forms here are made up, with the site's names for the fields."""

import subprocess
import sys
import zlib
from fractions import Fraction
from io import BytesIO

import pytest
from pypdf import PdfWriter
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

import laden
from laden.base import limits
from laden.formats.load import load_uploads

BODY = {"CharacterName": "Wrén", "STR": "+1", "STRmod ": "12", "Speed": "30 ft. (Walking)"}


def pdf(*pages, password=None):
    """As on the site's sheet, the widgets are on the pages and in no /AcroForm."""
    writer = PdfWriter()
    for number, fields in enumerate(pages):
        writer.add_blank_page(100, 100)
        for name, value in fields.items():
            widget = {"/T": TextStringObject(name), "/V": TextStringObject(value)}
            widget["/Subtype"] = NameObject("/Widget")
            keyed = DictionaryObject({NameObject(key): part for key, part in widget.items()})
            writer.add_annotation(number, keyed)
    if password is not None:
        writer.encrypt(password, "owner")
    writer.write(content := BytesIO())
    return content.getvalue()


def rows(*things, first=0):
    return {
        f"Eq {column}{number}": text
        for number, thing in enumerate(things, first)
        for column, text in zip(("Name", "Qty", "Weight"), thing, strict=True)
    }


def sheet(*things, carried="", **more):
    return BODY | {"Eq Name0": "", "Weight Carried": carried} | rows(*things) | more


def party(*pages):
    return load_uploads([("wren.pdf", pdf(*pages))])


def read(*things, **more):
    return party(sheet(*things, **more))["Wrén"]


def test_a_rows_weight_is_that_of_the_whole_row():
    wren = read(
        ("Torch", "10", "10 lb."),
        ("Crossbow Bolts", "7", "0.53 lb."),
        ("Ball Bearings (bag of 1,000)", "1,000", "2 lb."),
        ("*Candle", "3", "--"),
        ("Dagger", "0", "--"),
        **{"Attuned Name1": "Torch", "Attuned Qty1": "10", "Attuned Weight1": "10 lb."},
    )
    bought = ["10 torch", "7 crossbow bolt", "ball bearings", "3 candle"]
    assert wren.items == laden.character("dnd5e", carried=bought).items
    assert wren.imported.tool == "dndbeyond"


def test_rows_are_read_from_every_page_though_their_numbers_repeat():
    extra = [rows((name, "1", "5 lb."), first=26) for name in ("Idol", "Urn")]
    assert party(sheet(("Anvil", "1", "20 lb.")), *extra)["Wrén"]["load"] == 30


def test_a_row_with_no_usable_weight_is_not_weighed():
    wren = read(("Idol", "1", "heavy"), ("Urn", "some", "2 lb."))
    assert [(item.count, item.kind.unweighed) for item in wren.items] == [(1, True), (1, False)]


@pytest.mark.parametrize("scores", [("12", "+1"), ("+1", "12"), ("-1", "12")])
def test_the_score_is_the_figure_without_a_sign(scores):
    assert read(**{"STR": scores[0], "STRmod ": scores[1]})["strength"] == 12


@pytest.mark.parametrize(("carried", "load"), [("20 lb.", 20), ("93.1 lb.", Fraction("93.1"))])
def test_coin_weight_is_recovered_from_the_printed_load(carried, load):
    found = party(sheet(("Anvil", "1", "20 lb."), carried=carried, GP="3,655"))
    assert (found["Wrén"]["load"], found.notes) == (load, ())


def test_rows_that_do_not_add_up_are_noted():
    (note,) = party(sheet(("Anvil", "1", "20 lb."), carried="50 lb.")).notes
    assert "says 50 lb carried, but its rows come to 20 lb" in note


def test_the_printed_speed_already_has_its_penalties():
    mail = ("Chain Mail", "1", "55 lb.")
    wren = read(mail, Speed="20 ft. (Walking), 40 ft. (Flying)")
    assert (wren["speed"], wren["fly_speed"], wren.drop("chain mail")["speed"]) == (20, 40, 30)
    variant = {"Encumbered": "60 lb.", "PushDragLift": "360 lb.", "Speed": "20 ft. (Walking)"}
    wren = read(("Anvil", "1", "70 lb."), **variant)
    assert (wren["status"], wren["speed"], wren["base_speed"]) == ("encumbered", 20, 30)


def test_of_two_suits_neither_is_worn():
    wren = read(("Chain Mail", "1", "55 lb."), ("Leather", "1", "10 lb."))
    assert {item.place for item in wren.items} == {"carried"}


@pytest.mark.parametrize(
    ("fields", "capacity"),
    [
        ({"Encumbered": "360 lb.", "PushDragLift": "720 lb."}, 360),
        ({"Encumbered": "360 lb.", "PushDragLift": "720 lb.", "SIZE": "Small"}, 360),
        ({"Encumbered": "540 lb.", "PushDragLift": "1,080 lb."}, 540),
        (
            {"PushDragLift": "0 lb.", "FeaturesTraits1": "* Powerful", "FeaturesTraits2": "Build"},
            360,
        ),
        ({"PushDragLift": "0 lb."}, 180),
    ],
)
def test_capacity_is_the_printed_one(fields, capacity):
    assert read(**fields)["capacity"] == capacity


def test_the_rules_are_those_of_the_class():
    features = "=== BARD FEATURES ===\n* Song • {} 5\n=== FEATS ===\n* Tough • PHB-2024 2"
    assert read(FeaturesTraits1=features.format("PHB-2024")).rules.book.name == "dnd5e-2024"
    assert read(FeaturesTraits1=features.format("PHB")).rules.book.name == "dnd5e"


def test_a_bag_of_holding_is_noted():
    (note,) = party(sheet(("Bag of Holding", "1", "15 lb."))).notes
    assert "may be too high" in note


def compressed(*sizes):
    """A file of cross-reference streams, each of which unpacks to that many bytes."""
    content, previous = b"%PDF-1.7\n", b""
    for number, size in enumerate(sizes, 1):
        data, start = zlib.compress(bytes(size)), len(content)
        head = b"/Type/XRef/Size 1/W[1 1 1]/Filter/FlateDecode/Length %d" % len(data)
        content += b"%d 0 obj\n<<%s%s>>\nstream\n" % (number, head, previous)
        content += data + b"\nendstream\nendobj\n"
        previous = b"/Prev %d" % start
    return content + b"startxref\n%d\n%%%%EOF" % start


@pytest.mark.parametrize(
    ("make", "says"),
    [
        (lambda: pdf({}), "printed to PDF"),
        (lambda: pdf({"Surname": "Wren"}), "not D&D Beyond's"),
        (lambda: pdf(sheet(), password="secret"), "encrypted"),
        (lambda: pdf(sheet(), password=""), "encrypted"),
        (lambda: pdf(sheet())[:-200], "cut short"),
        (lambda: b"%PDF-1.7\nnothing\n%%EOF", "damaged"),
        (lambda: pdf(*[{}] * (limits.PDF_PAGES + 1)), "100 pages"),
        (lambda: pdf(sheet()) + bytes(limits.PDF_BYTES), "16 MiB"),
        (lambda: compressed(*[limits.PDF_UNPACKED_BYTES // 2] * 3), "2 MiB"),
        (lambda: compressed(limits.PDF_UNPACKED_BYTES * 2), "2 MiB"),
    ],
)
def test_a_pdf_that_cannot_be_read_says_why(make, says):
    with pytest.raises(laden.LadenError, match=f"^a.pdf: is a PDF.*{says}.*Export to PDF"):
        load_uploads([("a.pdf", make())])


@pytest.mark.parametrize(("limit", "says"), [("PDF_FIELDS", "5 fields"), ("PDF_READS", "5 steps")])
def test_the_work_that_a_pdf_can_ask_for_is_limited(limit, says, monkeypatch):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(laden.LadenError, match=says) as refusal:
        read()
    assert refusal.value.code == "limit"


def test_the_parsers_warnings_are_not_shown(tmp_path):
    path = tmp_path / "wren.pdf"
    path.write_bytes(pdf(sheet()).replace(b"startxref\n", b"startxref\n1"))
    done = subprocess.run([sys.executable, "-m", "laden", "sheet", path], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
