"""Files that must be read rightly, and files that must be refused in the right words."""

from fractions import Fraction
from pathlib import Path

import pytest

from constructions import Family, InputError, Space, TooLargeError
from constructions.files import limits
from constructions.files.families import read_distribution, read_family
from constructions.files.hypotheses import read_class

SAMPLES = Path(__file__).parents[2] / "samples"
ROWS = [["1/2", "1/4", "1/4"], ["1/10", "1/5", "7/10"]]
LOADS = Space(["low", "mid", "high"])


@pytest.fixture
def saved(tmp_path):
    def save(content, name="family.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "name",
    [
        "family.csv",
        "family.json",
        "records.json",
        "excel-semicolons.csv",
        "excel-unicode.txt",
        "pandas.csv",
        "pandas-split.json",
        "r-table.csv",
        "savetxt.txt",
    ],
)
def test_every_sample_holds_the_same_family(name):
    family = read_family(SAMPLES / name)
    assert family == Family(ROWS, LOADS)
    assert family.names == (None if name == "savetxt.txt" else ("fair", "skewed"))


@pytest.mark.parametrize(
    ("name", "point", "envelope"),
    [
        ("smooth.json", "mid", "1/2"),
        ("ball.json", "mid", "7/20"),
        ("tolerance.json", 1, "2/3"),
        ("power.json", 1, "1/2"),
    ],
)
def test_constraints(name, point, envelope):
    assert read_family(SAMPLES / name).envelope([point]) == Fraction(envelope)


@pytest.mark.parametrize(
    "text",
    [
        "1/2,1/4,1/4\n1/10,1/5,7/10",
        "½,¼,¼\n'1/10,0 1/5, 7 / 10 \n",
        "5e-1,2.5E-01,+.25\n10%,20.0 %,0.70\n",
        '"0,5","0,25","0,25"\n"0,1","0,2","0,7"\n',
        "0,5;0,25;0,25\r0,1;0,2;0,7\r",
        "0,5\t0,25\t0,25\n0,1\t0,2\t0,7\n",
        "0,5 0,25 0,25\n0,1 0,2 0,7\n",
        "  0.5   0.25  0.25 \n  0.1   0.2   0.7\n",
        "sep=;\n0.5;0.25;0.25\n0.1;0.2;0.7\n",
        "My family\n\n0.5,0.25,0.25\n\n,,\n0.1,0.2,0.7\n\nSource: a survey\n",
        "# two members\n0.5,0.25,0.25\n# 0.3,0.3,0.4\n0.1,0.2,0.7\n",
        ",0.5,0.25,0.25,,\n,0.1,0.2,0.7,,\n",
        ",0,1,2\n0,0.5,0.25,0.25\n1,0.1,0.2,0.7\n",
        "Table\n,0,1,2\n0,0.5,0.25,0.25\n1,0.1,0.2,0.7\n",
        "name,0,1,2\na,0.5,0.25,0.25\nb,0.1,0.2,0.7\n",
        "#1,0.5,0.25,0.25\n#2,0.1,0.2,0.7\n",
        "[[0.5, 0.25, 0.25],\n [0.1, 0.2, 0.7]]",
    ],
)
def test_spellings_of_an_unlabelled_family(saved, text):
    assert read_family(saved(text)) == Family(ROWS)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('"a, b";"c;d";é\n0,5;0,25;0,25\n0,1;0,2;0,7', ["a, b", "c;d", "é"]),
        ('"[0,1)","[1,2)","two\nlines"\n.5,.25,.25\n.1,.2,.7', ["[0,1)", "[1,2)", "two\nlines"]),
        ("Year,2024\nLoads, by day\n,a,b,c\nx,.5,.25,.25\ny,.1,.2,.7", "abc"),
        ("a,b,c,Total\n.5,.25,.25,1\n.1,.2,.7,1", "abc"),
        ("a,,b,c,Remarks\n.5,,.25,.25,checked\n.1,,.2,.7,", "abc"),
        ("a,b,c,name\n.5,.25,.25,x\n.1,.2,.7,y", "abc"),
        ("```csv\na,b,c\n.5,.25,.25\n.1,.2,.7\n```", "abc"),
        ("a,b,c,\n０．５,.25,.25,x\n.1,.2,.7,y", "abc"),
        ("id,a,b,c\n1,.5,.25,.25\n2,.1,.2,.7", "abc"),
        ("| a | b | c |\n|---|---|---|\n| .5 | .25 | .25 |\n| .1 | .2 | .7 |", "abc"),
        (",1,2,3+\nx,.5,.25,.25\ny,.1,.2,.7", ["1", "2", "3+"]),
    ],
)
def test_labels(saved, text, labels):
    assert read_family(saved(text)) == Family(ROWS, labels)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings(saved, encoding):
    family = read_family(saved("été,€\r\n0.5,0.5\r\n".encode(encoding)))
    assert list(family.space) == ["été", "€"]


def test_another_windows_encoding_is_asked_for(saved):
    path = saved("низко,высоко\n0.5,0.5\n".encode("cp1251"))
    with pytest.raises(InputError, match="encoding="):
        read_family(path)
    assert list(read_family(path, encoding="cp1251").space) == ["низко", "высоко"]


@pytest.mark.parametrize(
    ("text", "given", "words", "option", "expected"),
    [
        ("1,2\n3,1", {}, "row 1 sums to 3, not 1.*normalize", {"normalize": True}, "1/3"),
        (".5,.1\n.5,.9", {}, "row 1 sums to 3/5.*transpose", {"transpose": True}, "1/2"),
        ("10,20\n.2,.8", {}, "row 1 sums to 30.*header=True", {"header": True}, "1/5"),
        ("7,.2,.8\n9,.5,.5", {}, "row 1 sums to 8.*names=True", {"names": True}, "1/5"),
        ("1,2,3+\n.2,.8,0", {}, "column 3 is '3\\+'.*header=True", {"header": True}, "1/5"),
        ("a,.2,.8\n7,.5,.5", {}, "row 1 is 'a'.*names=True", {"names": True}, "1/5"),
        ("1,000;3", {"normalize": True}, "decimal='.'", {"decimal": "."}, "1000/1003"),
        ("1.000;3", {"normalize": True}, "decimal='.'", {"decimal": "."}, "1/4"),
        ("0,1,2\n.2,.8,0", {"normalize": True}, "header=True", {"header": True}, "1/5"),
        ("0,.2,.8\n1,1,0", {"normalize": True}, "names=True", {"names": True}, "1/5"),
        ("x,y\na,b\n.2,.8", {}, "rows 1 and 2.*skip=1", {"skip": 1}, "1/5"),
        ("#old,.2,.8\nnew,1,0", {}, "'#old'.*names=True", {"names": True}, "1/5"),
    ],
)
def test_the_message_names_an_option_that_settles_it(saved, text, given, words, option, expected):
    with pytest.raises(InputError, match=words):
        read_family(saved(text), **given)
    assert read_family(saved(text), **given, **option)[0].masses[0] == Fraction(expected)


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("a,b\n\n1.5,-0.5", r"row 3, column 2 \('b'\) is negative"),
        ("a,b,c\n.5,,.5", r"row 2, column 2 \('b'\) is empty"),
        (",a,b\nx,1,0\ny,1,one", r"row 3 \('y'\), column 3 \('b'\) is 'one'"),
        ("1,0,0\n1,0\n0,1,0", "row 2 has 2 cells where 3 are expected: column 3 is missing"),
        ("a,b\n1,0\n1,0,0", "row 3 has 3 cells"),
        (".5,abc\n.5,.5", "column 2 is 'abc'"),
        (",.5,.5\n0,.5,.5", "row 1, column 1 is empty"),
        ("nan,nan\n.5,.5", "row 1, column 1 is 'nan'"),
        ("x,NA,NA\ny,.5,.5", "row 1.*column 2 is 'NA'"),
        ("0.5 0.5\n.25,.75", "row . has"),
        ("a,b\n2-Jan,0.5\n.5,.5", "row 2"),
        (",a,b\nx,2-Jan,0.5", "into a date"),
        (",a,b\nx,.5,.5\ny,,", "row 3.*is empty"),
        (",,a,,b\n,,1,,x", r"row 2, column 5 \('b'\) is 'x'"),
        (".5,,.5", "row 1, column 2 is empty"),
        ("a,b,c\n,1,0\n0,1,0", r"row 2, column 1 \('a'\) is empty"),
        ("a,a\n.5,.5", "same label"),
        ("a,b\n0,0", "sums to 0"),
        ("1/0,1", "divides by zero"),
        ("a,b\n1,=1-1", "not a number"),
        ("a,b\n", "no rows of numbers"),
        ('a,b\n"x,.5\n.5,.5\n', "quotation mark"),
        ("\n \n", "empty"),
        (b"PK\x03\x04\x14\x00", "save the sheet as CSV"),
        ('{"format": 2, "members": [[1]]}', "later version"),
        ('{"members": [[1]], "sigma": 1}', "'sigma' is not understood"),
        ('{"base": [1], "sgima": 1}', "'sgima' is not understood"),
        ('{"base": [1], "sigma": 1, "radius": 0}', "exactly one constraint"),
        ('{"a": [1, 0], "a": [0, 1]}', "appears twice"),
        ("[[1/2, 1/2]]", "quotation marks"),
        ("[[1, null]]", "column 2 is empty"),
        ("[[true, false]]", "row"),
        ("[[1, [0]]]", "column 2"),
    ],
)
def test_refusals(saved, content, words, normalize):
    with pytest.raises(InputError, match=f"family.csv: .*{words}"):
        read_family(saved(content), normalize=normalize)


@pytest.mark.parametrize(
    "content",
    [
        lambda: "1e999999999,0",
        lambda: "[[1e-999999999, 1]]",
        lambda: "0." + "1" * 5000 + ",1",
        lambda: "[" * 100_000,
        lambda: "1," * limits.MAX_POINTS + "1",
        lambda: "1\n" * (limits.MAX_MEMBERS + 1),
        lambda: ",".join(f"1/{10**30 + i}" for i in range(2000)),
        lambda: b" " * (limits.MAX_BYTES + 1),
    ],
)
def test_limits_are_named(saved, content):
    with pytest.raises(TooLargeError, match="limit"):
        read_family(saved(content()), normalize=True)


def test_a_missing_file_and_a_folder(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be read"):
            read_family(path)


def test_what_is_left_out_is_reported():
    notes = []
    read_family(SAMPLES / "excel-semicolons.csv", notify=notes.append)
    assert notes == ["line 1 was skipped as a title: 'Regimes, by load'"]


def test_a_base_measure_is_matched_by_label_or_else_by_position(saved):
    assert str(read_distribution(SAMPLES / "base.csv", LOADS)) == "(1/3, 1/6, 1/2)"
    assert str(read_distribution(saved("1/2\n1/3\n1/6"), LOADS)) == "(1/2, 1/3, 1/6)"
    assert str(read_distribution(saved("20,10\n.1,.9"), Space(["10", "20"]))) == "(9/10, 1/10)"
    with pytest.raises(InputError, match="the point 'mid'"):
        read_distribution(saved("low,medium,high\n1,0,0"), LOADS)
    with pytest.raises(InputError, match="one distribution is needed"):
        read_distribution(SAMPLES / "family.csv")


def test_a_class_is_matched_by_label_or_else_by_position(saved):
    assert read_class(SAMPLES / "class.csv", LOADS).table() == ((0, 0, 0), (0, 0, 1), (0, 1, 1))
    assert read_class(saved("High,LOW,mid\n1,0,0"), LOADS).table() == ((0, 0, 1),)
    assert read_class(saved("A,a\n1,0"), Space("aA")).table() == ((0, 1),)
    assert read_class(saved("TRUE;FALSE;FALSE"), LOADS).table() == ((1, 0, 0),)
    assert read_class(saved("2,1,0\n1,0,0"), Space(3)).table() == ((0, 0, 1),)
    with pytest.raises(InputError, match="row 2, column 1 is 1/2"):
        read_class(saved("0,0,1\n0.5,0,0"), LOADS)
    with pytest.raises(InputError, match="2 points, but the family has 3"):
        read_class(saved("0,1"), LOADS)
