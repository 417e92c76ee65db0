"""Long tables, and tables of which only some columns hold masses."""

import pandas as pd
import pytest

from constructions import InputError, read_distribution, read_family

COUNTS = "id,shift,state,count\n1,1,1,40\n2,2,1,10\n3,1,2,20\n4,2,2,30\n5,1,3,20\n6,2,3,60\n"
LABELS = "region,size,count\nnorth,small,6\nnorth,large,2\nsouth,small,1\nsouth,large,3\n"
TEAMS = "team,code,rating,win,draw\nAsh,ASH,91.5,0.75,0.5\nBirch,BIR,90,0.25,0.5\n"
LONG = {"long": "region,size,count", "normalize": True}


@pytest.fixture
def read(tmp_path):
    def read(text, reader=read_family, **options):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return reader(path, **options)

    return read


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (COUNTS, "shift,state,count"),
        (COUNTS.replace("6,2,3,60\n", ""), "shift,state,count"),
        (COUNTS.replace("count", "n"), "shift,state,n"),
        (COUNTS.partition("\n")[2], "2,3,4"),
        (LABELS, "region,size,count"),
        ("A survey,,\n" + LABELS.replace("small", "1").replace("large", "2"), "region,size,count"),
    ],
)
def test_a_long_table_is_noticed_and_the_advice_reads_it(read, text, columns, normalize):
    with pytest.raises(InputError, match=f"--long '{columns}'"):
        read(text, normalize=normalize, command_line=True)
    assert len(read(text, long=columns, normalize=True)) == 2


def test_a_wide_table_is_not_taken_for_a_long_one(read):
    assert len(read("a,b,c\n1,1,2\n1,2,1\n2,1,1\n2,2,5\n", normalize=True)) == 4
    assert len(read(COUNTS, columns="shift,state,count", normalize=True)) == 6


@pytest.mark.parametrize(
    "text",
    [
        LABELS,
        LABELS.replace(",", ";").replace("region", " Region "),
        LABELS.replace(",", " "),
        "Survey 2024\n\n" + LABELS + "\nSource: our own count\n",
        f"```csv\n{LABELS}```\n",
        LABELS + "Total,,12\n",
        LABELS.replace("\n", ",\n"),
    ],
)
def test_a_long_table_is_read(read, text):
    family = read(text, **LONG)
    assert str(family) == "{(3/4, 1/4), (1/4, 3/4)}"
    assert (family.names, family.space.points) == (("north", "south"), ("small", "large"))


def test_a_missing_pair_is_zero_and_numbered_points_are_in_order(read):
    family = read("m,x,p\na,10,1\nb,9,1/4\nb,10,3/4\n", long=["m", "x", "p"])
    assert str(family) == "{(0, 1), (1/4, 3/4)}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LABELS + "north,small,1\n", "rows 2 and 6 both give .*'north'.*'small'"),
        (LABELS.replace("size", "kind"), "no column is headed 'size'; row 1 has 'region', 'kind'"),
        (LABELS.replace(",2\n", ",\n"), "row 3, column 3 is empty"),
        (LABELS.replace("north,large", ",large"), "row 3, column 1 is empty"),
        (LABELS.replace(",3\n", ",1,5\n"), "row 5 has 4 cells"),
        (LABELS.replace("north,large", "North.,large"), "'north' in row 2 and 'North.' in row 3"),
        (LABELS.replace("north,large", "#N/A,large"), "row 3, column 1 is '#N/A'"),
        (LABELS + "east,small\n", "row 6 has 2 cells"),
    ],
)
def test_a_fault_in_a_long_table_is_placed(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text, **LONG)


def test_frames_and_records_are_read_alike(read, tmp_path):
    expected = read(LABELS, **LONG)
    frame = pd.read_csv(tmp_path / "table.csv")
    for value in (
        frame,
        frame.to_dict("records"),
        frame.to_dict("list"),
        frame.set_index("region"),
    ):
        assert read_family(value, **LONG) == expected
    with pytest.raises(InputError, match="long='region,size,count'"):
        read_family(frame, normalize=True)


def test_chosen_columns(read):
    with pytest.raises(InputError, match="columns='draw'"):
        read(TEAMS)
    assert dict(read(TEAMS, read_distribution, columns="win").items()) == {
        "Ash": 0.75,
        "Birch": 0.25,
    }
    assert str(read(TEAMS, columns="win")) == "{(3/4, 1/4)}"
    assert str(read(TEAMS, columns="draw,win", transpose=True)) == "{(1/2, 1/2), (3/4, 1/4)}"
    assert str(read(TEAMS, columns=[4, 5], normalize=True)) == "{(3/5, 2/5), (1/3, 2/3)}"
