"""Bytes become the same text, whichever way Excel or Notepad saved them."""

import random

import pytest

from vereda import InputError, read_graph, read_grid, read_points
from vereda.formats.reading.files import read_text

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
WESTERN = ["João", "Sé", "King\u2019s", "Straße", "€", "m²", "Ærø", "ÀÉ", "NÃO", "Þór", "½", "A"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_short_tables_are_never_garbled(tmp_path, encoding):
    chance, file = random.Random(0), tmp_path / "a.csv"
    names = WESTERN if encoding == "cp1252" else [*WESTERN, "Łódź", "Москва", "東京", "😀"]
    for _ in range(150):
        rows = (",".join(chance.sample(names, 2)) + ",1\n" for _ in range(chance.randint(1, 3)))
        text = chance.choice(["", "from,to,cost\n", "#.#.\n" * 900]) + "".join(rows)
        file.write_bytes(text.encode(encoding))
        assert read_text(file) == text


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_kind_of_reader_takes_it(tmp_path, encoding):
    def saved(text):
        (tmp_path / "a.txt").write_bytes(text.encode(encoding))
        return tmp_path / "a.txt"

    assert list(read_graph(saved("de;para;km\r\nJoão;Sé;1,5\r\n")).edges()) == [("João", "Sé", 1.5)]
    assert read_points(saved("nome\tlat\tlon\r\nJoão\t1,5\t2\r\n")).names == ["João"]
    assert read_grid(saved("Pátio\r\nS.#\r\n..G\r\n")).goal == (1, 2)


@pytest.mark.parametrize("content", [b"\x81\x8d\xff", b"PK\3\4\0\0", "a,b".encode("utf-16-le")])
def test_what_is_not_text_is_refused(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(InputError, match="is not text in UTF-8, UTF-16 or Windows-1252"):
        read_graph(tmp_path / "a.csv")
