from dataclasses import replace

import pytest

from benchmarks.__main__ import main, table_line
from benchmarks.harness import Measurement, duration
from benchmarks.instances import grid

LINE = Measurement("job", "1 ms", "2 s", 2000.0, "≥ 300×", met=True, agrees=True)


def test_a_line_is_met_only_if_speed_answers_and_memory_all_are():
    assert table_line(LINE, 50) == "| job | 1 ms | 2 s | 2,000× | ≥ 300× | 50 MB | agree | met |"
    assert table_line(replace(LINE, met=False), 50).endswith("| agree | miss |")
    assert table_line(replace(LINE, agrees=False), 50).endswith("| DISAGREE | miss |")
    assert table_line(LINE, 2000).endswith("| miss |")


def test_durations():
    assert [duration(s) for s in (2.5e-5, 0.0123, 0.9999, 12)] == [
        "25 µs",
        "12.3 ms",
        "1 s",
        "12 s",
    ]


def test_the_grid_has_its_stated_denominators():
    cells = list(grid(12, repeats=1))
    assert len({cell.levels for cell in cells}) == 16
    assert {cell.family.scaled()[1] for cell in cells} == {1000, 10_000}


def test_an_unknown_row_is_refused_with_the_known_ones(capsys):
    with pytest.raises(SystemExit):
        main(["no-such-row"])
    assert "envelope" in capsys.readouterr().err
