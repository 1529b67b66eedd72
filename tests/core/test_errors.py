import ast
import copy
import pickle
import re
import string
from pathlib import Path

import pytest

import vereda
from vereda import InputError
from vereda.core.errors import Option
from vereda.formats.grids.source import Source


def as_flag(option):
    return f"--{option.name}" + ("" if option.value is ... else f" {option.value}")


def needs_frame():
    return InputError("{radius:option} needs a frame.", code="needs_frame", radius=1.4)


def test_a_sentence_alone_is_taken_as_it_stands():
    error = InputError("No node is named {a} or {b:option} or }{.")
    assert str(error) == error.worded(as_flag) == "No node is named {a} or {b:option} or }{."
    assert (error.code, error.values) == (None, {})


@pytest.mark.parametrize(
    ("template", "values", "in_python", "as_flags"),
    [
        ("{radius:option}", {"radius": 1.4}, "radius=1.4", "--radius 1.4"),
        ("{queue:option}", {"queue": "binary"}, "queue='binary'", "--queue binary"),
        ("{weight:option}", {"weight": None}, "weight=None", "--weight None"),
        ("{radius:option}", {}, "radius=", "--radius"),
        ("{given}", {"given": Option("wall", 0)}, "wall=0", "--wall 0"),
        (
            "So: {cause}",
            {"cause": needs_frame()},
            "So: radius=1.4 needs a frame.",
            "So: --radius 1.4 needs a frame.",
        ),
        ("{n:,} {name!r} {{}}", {"n": 1200, "name": "a"}, "1,200 'a' {}", "1,200 'a' {}"),
        ("{name}", {"name": "{n:option} n=1"}, "{n:option} n=1", "{n:option} n=1"),
    ],
)
def test_each_front_words_a_template(template, values, in_python, as_flags):
    error = InputError(template, code="any", **values)
    assert (str(error), error.worded(as_flag)) == (in_python, as_flags)


@pytest.mark.parametrize("again", [lambda e: e, copy.copy, lambda e: pickle.loads(pickle.dumps(e))])
def test_places_and_copies_keep_the_code_and_values(again):
    error = again(Source(Path("{m}.csv")).error(needs_frame().at("cell 2"), 3))
    assert (error.code, error.values) == ("needs_frame", {"radius": 1.4})
    assert str(error) == "{m}.csv, line 3: cell 2: radius=1.4 needs a frame."
    assert error.worded(as_flag) == "{m}.csv, line 3: cell 2: --radius 1.4 needs a frame."


def test_a_source_raises_coded_errors_of_its_own():
    error = Source(Path("m.csv")).error("say {wall:option}.", 2, code="stray", wall=9)
    assert (error.code, str(error)) == ("stray", "m.csv, line 2: say wall=9.")


def test_a_value_that_cannot_be_pickled_does_not_stop_the_error():
    error = InputError(
        "{queue:option}, {given}", code="x", queue=lambda: 0, given=Option("a", lambda: 0), n=2
    )
    again = pickle.loads(pickle.dumps(error))
    assert (str(again), again.code, again.values["n"]) == (str(error), "x", 2)


def test_every_template_in_the_source_is_constant_and_has_its_values():
    """A fault in a template would show only when someone's input is bad."""
    calls = [
        (f"{file.name}:{node.lineno}", node)
        for file in Path(vereda.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if isinstance(node, ast.Call)
        and re.search(r"(InputError|\.error)$", ast.unparse(node.func))
        and "code" in [keyword.arg for keyword in node.keywords]
    ]
    assert len(calls) > 50
    for place, call in calls:
        template, keywords = call.args[0], {keyword.arg for keyword in call.keywords}
        assert not isinstance(template, ast.JoinedStr), place
        if isinstance(template, ast.Constant) and None not in keywords:
            for _, field, spec, _ in string.Formatter().parse(template.value):
                assert not field or spec == "option" or re.split(r"\W", field)[0] in keywords, place


@pytest.mark.parametrize(
    ("reader", "typed", "meant"),
    [
        ("read_grid", "raduis", "radius"),
        ("read_grid", "layers", "layer"),
        ("read_grid", "move", "moves"),
        ("read_graph", "wieght", "weight"),
        ("read_roads", "optimise", "optimize"),
    ],
)
def test_a_reader_suggests_the_keyword_that_was_meant(reader, typed, meant):
    with pytest.raises(InputError, match=f"no option {typed}=. Did you mean {meant}="):
        getattr(vereda, reader)("absent.csv", **{typed: 1})


def test_a_file_from_others_is_known_by_its_bare_name_and_keeps_its_code(tmp_path):
    (tmp_path / "m.csv").write_text("0,1\n0,0\n")
    with pytest.raises(InputError, match=r"^m\.csv: ") as caught:
        vereda.read_grid(tmp_path / "m.csv", root=tmp_path)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.code == "walls_or_costs"
    assert re.fullmatch(r"m\.csv: .* --wall 1 or --wall 0\.", error.worded(as_flag))
