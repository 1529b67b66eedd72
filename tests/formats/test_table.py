import csv
import io

import pytest

from vereda import InputError
from vereda.formats.csv_writer import table_text
from vereda.formats.reading.sheet import Hints
from vereda.formats.reading.table import read_table


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        file = tmp_path / "table.csv"
        file.write_bytes(text.encode())
        return read_table(file, Hints(**options), {"name": ["name"], "size": ["size", "área"]}, {})

    return read


@pytest.mark.parametrize(
    "text",
    [
        "name,size\nSé,1.5\nRua B,2000\n",
        "\ufeffname,size\r\nSé,1.5\r\nRua B,2000",
        "name,size\rSé,1.5\rRua B,2000\r",
        "sep=;\nNAME;Size\nSé;1,5\nRua B;2.000\n",
        "name\tAREA (m²)\nSé\t1,5\nRua B\t2 000\n",
        'name,size\nSé,"1,5"\n"Rua B",2e3\n',
        'name,size\nSé,1.5\nRua B,"2,000"\n',
        "Streets by name, and more\n\n,name,size,,\n,,,\n0, Sé , 1.5,,\n\n1,Rua B,2000,,\n,,,\n",
        "size|note|name\n1.5||Sé\nsize|note|name\n2000|x|Rua B\n",
        "name;size\nSé;1,5\nRua B;2.000\n;\nTotal geral;2.001,50\n",
        "name,size,boxes\nSé,1.5,3\nRua B,2000,4\nTotal,,7\n",
        'name   size\nSé     1.5\n"Rua B" 2000\n',
    ],
)
def test_every_form_reads_alike(read, text):
    table = read(text)
    assert (table.texts("name"), table.numbers("size")) == (["Sé", "Rua B"], [1.5, 2000])


@pytest.mark.parametrize(("mark", "size"), [(".", 1.234), (",", 1234)])
def test_the_caller_settles_a_decimal_mark(read, mark, size):
    assert read("name;size\na;1.234\n", decimal=mark).numbers("size") == [size]


def test_data_above_the_header_is_not_dropped_until_told(read):
    text = "a,1\nname,size\nb,2\n"
    with pytest.raises(InputError, match=r"line 1: this row is like the data.*header='row'"):
        read(text)
    assert read(text, header="row").texts("name") == ["b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "It is empty"),
        ("Sé,1\n", "needs a header row with these columns: name; size or"),
        ('name,size\na,"1,234"\n', "line 2: the mark in '1,234' may be for decimals or"),
        ("name;size\n\na;1.234\n", "line 3: the mark in '1.234'"),
        ("name,size\na,1,5\n", "line 2: 3 cells in a table of 2"),
        ("name,size\na,1\nb\n", "line 3: the size is empty"),
        ("name,size\na,nan\n", "line 2: the size 'nan' is not a number"),
        ("name,size\na,1.2.3\n", "not a number"),
        ("name,SIZE,Size\na,1,2\n", "two columns are called"),
        ('name,size,note\na,1,"open\nb,2,\n', "after line 1.*quotation marks"),
    ],
)
def test_faults_name_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text).numbers("size")


@pytest.mark.parametrize("rows", ["a,1\nb,2\nTotal,4", "a,1\nTotal,1\nb,2", "a,1\nb,2\nc,3"])
def test_a_row_that_only_resembles_a_total_is_kept(read, rows):
    assert len(read(f"name,size\n{rows}").rows) == 3


def test_degrees_are_never_thousands(read):
    table = read("name;size\na;42.507\nb;\u221223,550\n")
    assert table.numbers("size", thousands=False) == [42.507, -23.55]


def test_names_are_never_written_as_formulas():
    text = table_text([["=1+1", "@x", "-y", " +z", 'a,"b"\nc', -2.5]])
    assert list(csv.reader(io.StringIO(text, newline=""))) == [
        ["'=1+1", "'@x", "'-y", "' +z", 'a,"b"\nc', "-2.5"]
    ]
