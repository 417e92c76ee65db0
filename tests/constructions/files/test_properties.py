"""However a family is saved or damaged, it is read rightly or refused in words."""

import csv
import io
import json
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from constructions import Family, InputError, TooLargeError
from constructions.files.families import read_distribution, read_family
from constructions.files.hypotheses import read_class

LABELS = ["a", "b c", "é", "x,y", 'say "hi"', "p;q", "€5", "[0,1)", "=A1", "x 1"]
NAMES = ["fair", "mu 1", "run,2", "ü", "B;3"]
SPELLINGS = {
    "fraction": str,
    "decimal": lambda x: f"{Decimal(x.numerator) / x.denominator:f}",
    "padded": lambda x: f"{Decimal(x.numerator) / x.denominator:.3f}",
    "percent": lambda x: f"{Decimal(x.numerator) * 100 / x.denominator:f}%",
    "scientific": lambda x: f"{Decimal(x.numerator) / x.denominator:E}",
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("saved") / "family.csv"


@st.composite
def tables(draw):
    """Rows in thousandths, with or without labels and names."""
    n = draw(st.integers(2, 4))
    cut = st.sampled_from([0, 500, 1000]) | st.integers(0, 1000)
    cuts = draw(st.lists(st.lists(cut, min_size=n - 1, max_size=n - 1), min_size=1, max_size=3))
    rows = [[Fraction(int(k), 1000) for k in np.diff([0, *sorted(c), 1000])] for c in cuts]
    labels = draw(st.none() | st.permutations(LABELS).map(lambda x: x[:n]))
    names = draw(st.none() | st.permutations(NAMES).map(lambda x: x[: len(rows)]))
    return rows, labels, names


@st.composite
def styles(draw):
    delimiter = draw(st.sampled_from(",;\t"))
    return {
        "delimiter": delimiter,
        "mark": "." if delimiter == "," else draw(st.sampled_from(".,")),
        "spelling": draw(st.sampled_from(sorted(SPELLINGS))),
        "quoting": draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
        "end": draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"])),
        "encoding": draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])),
        "title": draw(st.sampled_from([[], [["Regimes of 2024"]], [["Table 1"], []]])),
        "corner": draw(st.sampled_from(["", "name"])),
        "padding": draw(st.sampled_from(["", " "])),
        "margin": draw(st.sampled_from([[], [""]])),
    }


def grid(table, style):
    rows, labels, names = table
    spell = SPELLINGS[style["spelling"]]
    cells = [[spell(x).replace(".", style["mark"]) for x in row] for row in rows]
    if names:
        cells = [[name, *row] for name, row in zip(names, cells, strict=True)]
    return ([[style["corner"]] * bool(names) + labels] if labels else []) + cells


def save(path, cells, style):
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=style["delimiter"], quoting=style["quoting"], lineterminator=style["end"]
    )
    padded = [[cell + style["padding"] for cell in row] + style["margin"] for row in cells]
    writer.writerows(style["title"] + padded)
    path.write_bytes(text.getvalue().encode(style["encoding"]))
    return path


@settings(max_examples=250)
@given(tables(), styles())
def test_every_way_of_saving_gives_the_clean_family(path, table, style):
    family = read_family(save(path, grid(table, style), style))
    assert family == Family(*table[:2])
    assert family.names == (table[2] and tuple(table[2]))


@pytest.mark.slow
@settings(max_examples=250)
@given(tables(), styles(), st.data(), st.booleans())
def test_one_damaged_number_is_refused(path, table, style, data, normalize):
    rows, labels, names = table
    cells = grid((rows * 2, labels, names and names + [f"{x}'" for x in names]), style)
    row = cells[data.draw(st.integers(bool(labels), len(cells) - 1))]
    column = data.draw(st.integers(bool(names), len(row) - 1))
    damage = data.draw(st.sampled_from(["", "-0.5", "abc", "nan", "0..5", "#DIV/0!", "1/0", None]))
    if damage is None:
        del row[column]
    else:
        row[column] = damage
    # A blank row is no member, and ",0,1" above one row is also what pandas writes.
    if any(row) and not (row is cells[0] and row[:2] == ["", "0"]):
        with pytest.raises(InputError, match=r"rows? \d"):
            read_family(save(path, cells, style), normalize=normalize)


@settings(max_examples=30)
@given(tables(), st.sampled_from([",", " ", "\t"]))
def test_what_numpy_and_pandas_write(path, table, delimiter):
    rows, labels, names = table
    floats = np.array(rows, dtype=float)
    np.savetxt(path, floats, delimiter=delimiter)
    assert read_family(path) == Family(rows)
    frame = pd.DataFrame(floats, columns=labels, index=names)
    frame.to_csv(path)
    assert read_family(path) == read_family(frame) == Family(rows, labels)
    for orient in ("split", "index", "records", "values"):
        frame.to_json(path, orient=orient)
        assert read_family(path) == Family(rows, None if orient == "values" else labels)


PIECES = [*'01,;\t\n" .#%/-e[]{}:a', "0.5", "name", "Total", "1,000", "\n\n", "sep=", "\x00", "---"]
KEYS = ["format", "points", "members", "names", "base", "sigma", "radius", "tolerance", "exponent"]
documents = st.recursive(
    st.sampled_from([0, 1, 0.5, -1, "1/2", "a", "", None, True]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)
options = st.fixed_dictionaries(
    {}, optional=dict.fromkeys(["header", "names", "normalize", "transpose"], st.booleans())
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES)).map("".join) | documents.map(json.dumps), options)
def test_any_text_gives_a_result_or_a_typed_error(path, text, chosen):
    path.write_text(text)
    for read in (read_distribution, read_class):
        with suppress(InputError, TooLargeError):
            read(path, **chosen)
    with suppress(InputError, TooLargeError):
        family = read_family(path, **chosen)
        assert family.envelope(family.space) == 1
