import shutil
import subprocess

import pytest

from tests.verify.report.samples import MARKUP
from verify.report.exports.latex_text import latex_text


@pytest.mark.parametrize(
    ("text", "tex"),
    [
        ("x₁₂²", r"x\textsubscript{12}\textsuperscript{2}"),
        ("μ₀", r"\ensuremath{\mu}\textsubscript{0}"),
        ("x⁻¹", r"x\textsuperscript{\ensuremath{-}1}"),
        ("Erdős", r"Erd\H{o}s"),
        ("x̄", r"\={x}"),
        ("½", "1/2"),
        ("中", r"\ifdefined\Umathcode 中\else{[U+4E2D]}\fi{}"),
    ],
)
def test_a_label_is_spelled_for_pdflatex(text, tex):
    assert latex_text(text) == tex


@pytest.mark.slow
@pytest.mark.skipif(shutil.which("pdflatex") is None, reason="needs pdflatex")
def test_pdflatex_takes_every_character(tmp_path):
    blocks = [range(0x500), range(0x1D00, 0x2300), range(0x4E00, 0x4E10), range(0x1D400, 0x1D410)]
    labels = [*MARKUP, *(f"{chr(n)}x{chr(n)}" for block in blocks for n in block)]
    rows = "\n".join(
        rf"\begin{{tabular}}{{l}}a\\{latex_text(x)}\end{{tabular}}\par" for x in labels
    )
    source = rf"\documentclass{{article}}\begin{{document}}{rows}\end{{document}}"
    (tmp_path / "labels.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-draftmode", "-interaction=nonstopmode", "labels.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, [line for line in done.stdout.splitlines() if line[:1] == "!"]
