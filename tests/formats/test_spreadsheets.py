import datetime
import io
import re
import zipfile
from fractions import Fraction

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from laden import LadenError, party_sheet
from laden.formats.lists import workbooks
from laden.formats.load import load_uploads


def read(content, rules="dark-future", name="Raven.csv"):
    return load_uploads([(name, content.encode() if isinstance(content, str) else content)], rules)


def load_of(content, rules="dark-future", name="Raven.csv"):
    return read(content, rules, name).character()["load"]


def xlsx(merge=None, **sheets):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "d/m"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if merge:
                sheet.merge_range(merge, "")
            for n, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                sheet.write_row(n, 0, row)
    return content.getvalue()


def ods(*rows):
    def cell(value):
        if isinstance(value, str):
            text = f"<text:p>{value}</text:p>"
            return f'<table:table-cell office:value-type="string">{text}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    body = "".join(
        row
        if isinstance(row, str)
        else f"<table:table-row>{''.join(map(cell, row))}</table:table-row>"
        for row in rows
    )
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
        for n in ("office", "table", "text")
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Gear">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "Item,Qty,Weight\nchainsaw,,\nbrick,2,7.5\n",
        "WT.\tquantity\tITEM NAME\r\n\t1\tChainsaws\r\n7,5\t2\tbrick",
        "Gear\n\nAs of day 3, morning\nName;Count;Weight each\n;;\nchainsaw;1;\nbrick;2;7,5\n",
        "sep=;\nItem;Qty;Weight\nchainsaw;1;?\nbrick;2x;7 1/2\n",
        "Item, Qty, Total weight\nchainsaw, 1,\nbrick, 2, 15\n, , 0\nTOTAL, 3, 25\n",
        "Item,Qty,Weight,Total weight\nchainsaw,1,,0\nbrick,2,7½,15\nTotal,,7.5,15\n",
        "Item,Qty,Unit weight,Weight\nchainsaw,1,10,10\nbrick,2,7.5,15\n,,,25\n",
        "#,Item,Weight\n1,chainsaw,\n2,brick x2,7.5\n3,3 grenades,0\n",
        "Item,Qty,Weight\nWeapons,,\nchainsaw,1,\nItem,Qty,Weight\nbrick,2,7.5\nDropped:\noil,1,\n",
        'Item,Qty,Weight,Value,Notes\nchainsaw,1,,priceless,"loud,\nheavy"\nbrick,2,7.5,3,\n',
        "Item,Weight\nchainsaw,\nTotal Recall,15\nTotal weight,25\nCapacity,105\nSaved on Monday\n",
        "Item,Qty,Weight,Carried\nchainsaw,1,,yes\nbrick,2,7.5,\noil,1,,no\nspikes,0,,\n",
        "Item\nchainsaw\n15 grenades\n",
        "Item;Qty;Weight\nchainsaw;1;\nnail;1.000;0,015\n",
        'Item,Qty,Weight\nchainsaw,1,\nnail,"1,000",0.015\n',
    ],
)
def test_lists_as_people_keep_them(content):
    assert load_of(content) == 25


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    party = read("Item,Weight\nÉpée,2\nCafé crème,1\n".encode(encoding))
    assert [item.name for item in party["Raven"].items] == ["Épée", "Café crème"]


def test_a_filled_cell_wins():
    assert load_of("Item,Weight\nchainsaw,3\nsword,0\nclub,\n") == 5


def test_units_in_a_cell_win_over_the_headers():
    content = "Item,Weight (kg)\na,3\nb,1 lb 8 oz\nc,500g\nd,2 Pounds\ne,—\n"
    assert load_of(content, "gurps") == 10.5


def test_a_row_total_that_doesnt_divide_stays_exact():
    assert load_of("Item,Qty,Total weight\nbrick,3,20\n") == 20


def test_other_games_have_other_figures():
    party = read("Item,Qty,Slots,Weight\nstatue,2,1.5,40\n", "glog-cyberpunk")
    assert dict(party["Raven"].items[0].kind.given) == {"slots": 1.5}
    assert '"Weight"' in party.notes[0]


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("Item;Weight\nanvil;1.250\n", "1250 or 1.25"),
        ("Item,Qty,Weight\nbrick,2,7,5\n", "row 2.*more cells"),
        ('Item,Weight\n"brick,2\nclub,1\n', "quote"),
        ("Item,Weight,Wt\nclub,1,2\n", "mean the same"),
        ("Name,Item\nRaven,club\n", "Owner"),
        ("Item,Weight,In\na,1,b\nb,1,a\n", "lead back"),
        ("club,1\noil,2\n", "no header"),
        ("Item,Qty,Weight\nclub,2,2\noil,2,10\nbrick,2,6\n", 'row 4.*"club".*"oil"'),
        (",".join(["Item", *(f"c{n}" for n in range(201))]) + "\nclub" + ",1" * 201, "200 columns"),
    ],
)
def test_what_is_unclear_is_not_guessed(content, says):
    with pytest.raises(LadenError, match=says):
        read(content)


@pytest.mark.parametrize(
    ("rows", "load", "unweighed", "says"),
    [
        ("chainsow,1,", 0, ["chainsow"], 'did you mean "chainsaw"'),
        ("anvil,1,", 0, ["anvil"], 'not weighed: "anvil"'),
        ("club,1.5,", 4, [], "row 3: 1.5 .* 2"),
        ("club,a few,", 2, [], "row 3: Qty.*a few"),
        ("club,1,-1", 2, [], "row 3: Weight"),
        ("brick,1,heavy", 0, ["brick"], "row 3: Weight.*heavy"),
        ("brick,1,1-2", 0, ["brick"], "row 3: Weight"),
        ("a,1,1 kg\nb,1,1 lb", 1, ["b"], "row 4.*one unit"),
        (",3,", 0, [], "row 3.*no item"),
        ("club,1,,wron", 2, [], "wron"),
        ("brick,2,15\nTotal,,40", 30, [], "row 4.*40.*35"),
    ],
)
def test_an_odd_row_is_read_as_far_as_it_can_be_and_named(rows, load, unweighed, says):
    party = read(f"Item,Qty,Weight,Place\noil,1,\n{rows}\n")
    (view,) = party_sheet(party).characters
    assert (view.stats["load"], view.unweighed) == (5 + load, unweighed)
    assert re.search(says, "\n".join(party.notes))


@pytest.mark.parametrize(
    ("rows", "load"),
    [
        ("brick,2,15\nrope,1,4\nTotal,,19", 19),
        ("brick,2,15\nrope,1,4\nTotal,,20", 19),
        ("brick,2,15\nrope,1,4\nTotal,,33", 34),
        ("oil,2,10\nbrick,2,15", 25),
        ("oil,2,5\nbrick,2,15\nTotal,,20", 40),  # the total is a plain sum of the column
        ("oil,2,10\nbrick,2,15\nTotal,,50", 50),
    ],
)
def test_the_catalogue_and_totals_settle_what_a_weight_is_for(rows, load):
    assert load_of(f"Item,Qty,Weight\n{rows}\n") == load


def test_a_near_miss_is_named_where_no_figure_is_required():
    notes = read("Item\nrevolvr\n", "glog-cyberpunk").notes
    assert "usual figures" in notes[0]
    assert 'did you mean "revolver"' in notes[1]


def test_a_plain_sum_is_harmless_under_a_clear_header():
    assert load_of("Item,Qty,Weight each\nbrick,2,15\nrope,1,4\nTotal,,19\n") == 34


def test_owners_with_their_subtotals():
    party = read(
        "Who,Item,Qty,Weight\nRaven,brick,2,3\nraven,club,1,2\n,Raven's total,,8\n"
        "Moth,oil,1,5\nMoth,Subtotal,,5\n,spikes,1,5\nGrand total,,,18\n"
    )
    assert (party["Raven"]["load"], party["Moth"]["load"], list(party.stashes)) == (
        8,
        5,
        ["Unclaimed"],
    )


def test_an_owner_may_head_their_rows():
    party = read("Owner,Item\nRaven,club\n,oil\nMoth,knife\n,taser\n")
    assert (party["Raven"]["load"], party["Moth"]["load"]) == (7, 2)


def test_an_owner_is_one_however_spelt_and_a_footnote_is_nobody():
    party = read("Owner,Item\nZo\u00eb,club\nzoe\u0308,club\nZo\u00eb.,club\nSaved on Monday\n")
    assert [(each.name, each["load"]) for each in party.holders] == [("Zo\u00eb", 6)]


def test_containers_nest_and_go_where_their_container_goes():
    party = read(
        "Item,Qty,Weight,Location\ngrenade,3,,pouch\npouch,2,1,Holdall\nholdall,1,1,dropped\n"
        "heavy armour,1,,Worn\nknife,1,,belt\n"
    )
    raven = party["Raven"]
    assert (raven["load"], raven["penalty"], raven.move("holdall", "carried")["load"]) == (1, 2, 7)


def test_a_workbook_has_a_character_on_each_sheet():
    raven = [["Raven's gear"], [], ["Item", "Qty", "Weight"], ["nail", 3, 0.1 + 0.2], [1911, 1, 2]]
    party = read(xlsx(Raven=raven, Moth=[["Item"], ["oil"]], Story=[["Once"]]), name="a.xlsx")
    assert (party["Raven"]["load"], party["Moth"]["load"]) == (Fraction("2.9"), 5)
    assert party["Raven"].items[1].name == "1911"
    assert "Story" in party.notes[0]


def test_a_merged_owner_has_all_of_its_rows():
    rows = [["Item", "Owner"], ["club", "Raven"], ["oil"], ["knife", "Moth"]]
    assert read(xlsx("B2:B3", Gear=rows), name="a.xlsx")["Raven"]["load"] == 7


@pytest.mark.parametrize(
    ("result", "says"), [("#REF!", "#REF!"), ("", "NO SAVED"), (0, "NO SAVED")]
)
def test_a_formula_without_a_number_is_not_an_empty_cell(result, says):
    def with_formula_in(cell):
        content = io.BytesIO()
        with xlsxwriter.Workbook(content) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["Item", "Qty", "Weight", "Total weight"])
            sheet.write_row(1, 0, ["brick", 2, 3])
            sheet.write_formula(cell, "=Z9", None, result)
        return content.getvalue()

    assert load_of(with_formula_in("D2"), name="a.xlsx") == 6
    with pytest.raises(LadenError, match=f"row 2: Qty.*B2.*{says}"):
        read(with_formula_in("B2"), name="a.xlsx")


def test_a_fraction_that_became_a_date_is_named():
    rows = [["Item", "Weight"], ["nail", datetime.date(2020, 1, 2)]]
    assert re.search("row 2.*date", read(xlsx(Gear=rows), name="a.xlsx").notes[0])


@pytest.mark.parametrize("shown", ['0 "kg"', r"0.0\ \k\g", '#,##0.00" kgs.";-0', "0 [$kg]"])
def test_a_unit_in_a_cells_format_counts_and_so_does_its_indent(shown):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        book.add_worksheet("Empty")
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["Item", "statue", "bag of holding"])
        sheet.write("B1", "Weight")
        sheet.write("B2", 1.125, book.add_format({"num_format": shown}))
        sheet.write("A4", "chain mail", book.add_format({"indent": 1}))
    assert load_of(content.getvalue(), "dnd5e", "a.xlsx") == Fraction("2.8125") + 15


def test_a_formula_outside_the_cells_is_not_the_last_cells():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write_row("A1", ["Item", "Weight"])
        sheet.write_row("A2", ["idol", 4])
        sheet.add_sparkline("D1", {"range": "B2:B2"})
    assert load_of(content.getvalue(), name="a.xlsx") == 4


def ods_row(cell, text):
    name = '<table:table-cell office:value-type="string"><text:p>idol</text:p></table:table-cell>'
    figure = f"<table:table-cell {cell}><text:p>{text}</text:p></table:table-cell>"
    return ods(["Item", "Weight"], f"<table:table-row>{name}{figure}</table:table-row>")


def test_ods_cells_are_read_as_they_are_shown():
    metric = ods_row('office:value-type="float" office:value="10"', "10,0 kg")
    assert load_of(metric, "dnd5e", "a.ods") == 25
    failed = 'table:formula="of:=1/0" office:value-type="string" office:string-value=""'
    for cell, text in [(failed, "#DIV/0!"), (failed, "Err:502"), ('table:formula="of:=1"', "")]:
        with pytest.raises(LadenError, match="formula in B2"):
            read(ods_row(cell, text), "dnd5e", "a.ods")


FAR = '<table:table-row table:number-rows-repeated="1048000"><table:table-cell table:number-columns-repeated="1024"{}/></table:table-row>'  # noqa: E501


def test_ods_with_its_endless_empty_rows():
    assert (
        load_of(ods(["Item", "Qty", "Weight"], ["brick", 2, 7.5], FAR.format("")), name="a.ods")
        == 15
    )


def test_huge_ranges_are_refused():
    filled = FAR.format(' office:value-type="float" office:value="1"')
    for content in (ods(["Item"], filled), xlsx(Gear={0: ["Item"], 10**6: [None] * 999 + [1]})):
        with pytest.raises(LadenError, match="spans over"):
            read(content, name="a.xlsx")


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "UNPACKED_BYTES", 1000)
    with pytest.raises(LadenError, match="unpacks to over"):
        read(xlsx(Gear=[["Item"]]), name="a.xlsx")


TITLES = (
    "Qty,Weight,Total weight,Weight (kg),Owner,Place,Container,Price,Worn,#,Weapon,Laden details"
)
CELLS = [
    *[
        "club",
        "magazine",
        "bag",
        "bag #1",
        "Total",
        "stash",
        "worn",
        "x",
        "-",
        "2",
        "0",
        "-1",
        "1.5",
        "1,250",
        "1/0",
        "1e99",
        "3 kg",
        "$",
        "3 oils",
        "½",
        "²",
        ":",
        "{}",
    ],
    *["", "", '{"count":[]}', '{"contents":1}', '{"item":1}', "club[count=2]", "club[x]"],
]


@given(
    st.lists(st.sampled_from(TITLES.split(",")), unique=True, max_size=4),
    st.lists(st.lists(st.sampled_from(CELLS) | st.text(max_size=4), max_size=5), max_size=5),
    st.sampled_from(["dark-future", "gurps", "glog-cyberpunk"]),
)
def test_any_rows_give_a_party_or_an_error(titles, rows, rules):
    try:
        party = read("\n".join(map(";".join, [["Item", *titles], *rows])), rules)
    except LadenError:
        return
    assert len(party_sheet(party).characters) == len(party.characters)


@given(st.sampled_from([xlsx(Gear=[["Item"], ["club"]]), ods(["Item"], ["club"])]), st.data())
def test_a_damaged_workbook_gives_its_gear_or_an_error(content, data):
    at = data.draw(st.integers(4, len(content) - 1))
    try:
        party = read(
            content[:at] + data.draw(st.binary(max_size=2)) + content[at + 1 :], name="a.xlsx"
        )
    except LadenError:
        return
    assert party.character()["load"] == 2
