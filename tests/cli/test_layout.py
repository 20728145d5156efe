import pytest

from laden.cli.layout import PlainTable


@pytest.mark.parametrize("name", ["Beatrice\u0301", "Ilvane \U0001f469\u200d\U0001f52c", "勇者"])
def test_a_name_that_fits_takes_one_line_whatever_its_letters(name):
    [(body, _)] = PlainTable("Who", "load", rows=[(name, "15")]).lines()[-1]
    assert body.splitlines()[1:] == [f"{name}   15"]
