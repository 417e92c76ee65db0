import json

import pytest

from tests.verify.cli.in_process import smoothcheck
from verify.reading.claims_files import load_paper
from verify.reading.drafts.offers import offered_claim

PREAMBLE = r"""
\documentclass{article}
\newtheorem{theorem}{Theorem}[section]
\newtheorem{lem}[theorem]{Lemma}
\newtheorem{definition}{Definition}
\newtheorem*{remark}{Remark}
\newcommand{\eps}{\varepsilon}
\newcommand{\bound}[2][2]{\frac{#2}{#1}}
\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}
\newif\iflong \longfalse
"""
BODY = r"""
\title{On \emph{small} bounds\thanks{A grant.}}
\section{First}
\begin{definition}A \textbf{caf\'e} costs 5\%.\end{definition}
% \begin{lem}Commented out.\end{lem}
\iflong\begin{lem}Only in the long version.\end{lem}\fi
\begin{lem}[Tangent]\label{l:tangent} For $x > -1$,
  \begin{equation}\label{e:tangent} \ln(1+x) \le x. \end{equation}
\end{lem}
\begin{proof} By \cite{hardy}. \end{proof}
\section*{Unnumbered}
\begin{restatable}[Main]{theorem}{main}\label{t:main}
  With \cref{l:tangent}, $\abs*{\eps} \le \bound{\eps}$.
\end{restatable}
\begin{remark}See Lemma~\ref{l:tangent}.\end{remark}
\input{parts/second}
\appendix
\section{Proofs}
\begin{lem}\label{l:late} Late.\end{lem}
\main*
\begin{proof} Use \eqref{e:tangent} and \Cref{l:late,t:main}. \end{proof}
\subsection{Proof of Lemma~\ref{l:second}}
It follows from Theorem~\ref{t:main}.
"""


def draft(folder, body, preamble=PREAMBLE, **files):
    for name, text in files.items():
        (folder / "parts").mkdir(exist_ok=True)
        (folder / "parts" / f"{name}.tex").write_text(text, encoding="utf-8")
    text = rf"{preamble}\begin{{document}}{body}\end{{document}}"
    (folder / "main.tex").write_text(text, encoding="utf-8")
    return smoothcheck("init", "main.tex", "--out", "paper.py", cwd=folder)


def results(folder):
    return {result.id: result for result in load_paper(folder / "paper.py").results}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("draft")
    done = draft(folder, BODY, second=r"\section{Second}\begin{lem}\label{l:second}Two.\end{lem}")
    assert (done.returncode, done.stderr) == (0, "")
    return folder


def test_results_have_their_printed_numbers_and_what_their_proofs_cite(folder):
    assert {name: list(result.uses) for name, result in results(folder).items()} == {
        "definition-1": [],
        "lemma-1.1": [],
        "theorem-1.2": ["lemma-1.1", "lemma-A.1"],
        "remark-unnumbered": [],
        "lemma-2.1": ["theorem-1.2"],
        "lemma-A.1": [],
    }
    assert "# Its proof also cites hardy." in (folder / "paper.py").read_text(encoding="utf-8")


def test_statements_are_text_with_macros_and_references_resolved(folder):
    statements = {name: result.claims[0].statement for name, result in results(folder).items()}
    assert statements["definition-1"] == "A café costs 5%."
    assert statements["lemma-1.1"] == r"For $x > -1$, $\ln(1+x) \le x.$"
    assert statements["remark-unnumbered"] == "See Lemma 1.1."
    assert statements["theorem-1.2"] == (
        r"With Lemma 1.1, $\left\lvert \varepsilon \right\rvert \le \frac{\varepsilon}{2}$."
    )
    assert load_paper(folder / "paper.py").title == "On small bounds"


def test_every_result_is_unchecked_in_the_review(folder):
    report = json.loads(smoothcheck("review", "paper.py", "--json", cwd=folder).stdout)
    assert [result["status"] for result in report["results"]] == ["unchecked"] * 6


def test_an_offered_claim_runs_once_it_is_uncommented(folder, tmp_path):
    text = (folder / "paper.py").read_text(encoding="utf-8")
    offered = text[text.index("# from ") : text.index("# Its proof")]
    (tmp_path / "one.py").write_text("\n".join(line[2:] for line in offered.splitlines()), "utf-8")
    assert "lemma-1.1: proved" in smoothcheck("check", tmp_path / "one.py").stdout


@pytest.mark.parametrize(
    ("preamble", "expected"),
    [
        (r"\documentclass{colt2024}", "theorem-1 lemma-2 lemma-3"),
        (r"\documentclass{llncs}", "theorem-1 lemma-1 lemma-2"),
        (
            r"\declaretheorem[numberwithin=section]{theorem}\declaretheorem[sibling=theorem]{lemma}",
            "theorem-1.1 lemma-1.2 lemma-2.1",
        ),
        (
            r"\newtheorem{theorem}{Theorem}\newaliascnt{lemma}{theorem}"
            r"\newtheorem{lemma}[lemma]{Lemma}\numberwithin{theorem}{section}",
            "theorem-1.1 lemma-1.2 lemma-2.1",
        ),
        (
            r"\newtheorem{theorem}{Main Theorem}\renewcommand{\thetheorem}{\Alph{theorem}}"
            r"\newtheorem{lemma}{Lemma}\setcounter{lemma}{4}",
            "main-theorem-A lemma-5 lemma-6",
        ),
        (r"\documentclass[envcountsame,envcountsect]{llncs}", "theorem-1.1 lemma-1.2 lemma-2.1"),
        (
            r"\newtheorem{theorem}{\protect\theoremname}\newcounter{own}[section]"
            r"\newtheorem{lemma}[own]{\protect\lemmaname}",
            "theorem-1 lemma-1 lemma-1-again-2",
        ),
        (
            r"\newtoggle{long}\toggletrue{long}\iftoggle{long}"
            r"{\newtheorem{theorem}{Theorem}[section]}{\newtheorem{theorem}{Theorem}}",
            "theorem-1.1 lemma-1.2 lemma-2.1",
        ),
        (
            r"\newtheorem{t}{Theorem}\newtheorem{lemma}[t]{Lemma}"
            r"\newenvironment{theorem}{\begin{t}}{\end{t}}",
            "theorem-1 lemma-2 lemma-3",
        ),
    ],
)
def test_ways_of_numbering(preamble, expected, tmp_path):
    body = r"\section{}\begin{theorem}a\end{theorem}\begin{lemma}b\end{lemma}"
    draft(tmp_path, body + r"\section{}\begin{lemma}c\end{lemma}", preamble)
    assert " ".join(results(tmp_path)) == expected


@pytest.mark.parametrize(
    "hidden",
    [
        r"\newcommand{\ignore}[1]{}\ignore{GONE}",
        r"\newtoggle{t}\newcommand{\short}[1]{\iftoggle{t}{#1}{}}\short{GONE}",
        r"\newboolean{b}\setboolean{b}{true}\ifthenelse{\boolean{b}}{}{GONE}",
        r"\def\full{1}\ifnum\full=0 GONE\fi",
        r"\newcommand{\blind}{1}\if1\blind\else GONE\fi",
        r"\IfFileExists{gone.tex}{GONE}{}",
        r"\if0 GONE\fi",
        r"\ifdefined\short GONE\fi",
        r"\excludecomment{old}\begin{old}GONE\end{old}",
    ],
)
def test_what_is_switched_off_is_neither_counted_nor_read(hidden, tmp_path):
    body = hidden.replace("GONE", r"\begin{lem}No.\end{lem}\input{gone}")
    draft(tmp_path, body + r"\def\dir{parts}\input{\dir/a}", a=r"\begin{lem}Yes.\end{lem}")
    assert list(results(tmp_path)) == ["lemma-0.1"]


def test_numbers_that_are_typed_or_shared_with_equations(tmp_path):
    preamble = r"""\newtheorem{prop}[equation]{Proposition}\numberwithin{equation}{section}
        \newtheorem{inner}{Theorem}
        \newenvironment{custom}[1]{\renewcommand\theinner{#1}\inner}{\endinner}"""
    body = r"""\section{}\begin{align}a\\b\nonumber\\c\end{align}\begin{prop}\label{p}\end{prop}
        \begin{custom}{8}\end{custom}\begin{custom}{\ref{p}'}\end{custom}
        \begin{custom}{\ref{p}}\end{custom}
        \begin{appendix}\section{}\begin{prop}\end{prop}\end{appendix}"""
    draft(tmp_path, body, preamble)
    expected = "proposition-1.3 theorem-8 theorem-1.3-prime proposition-A.1"
    assert " ".join(results(tmp_path)) == expected


@pytest.mark.parametrize(
    "proof",
    [
        r"\begin{proof}[Proof of Theorem 0.1] By \ref{l}.\end{proof}",
        r"\begin{proof}[Proof of \cref{t} using \cref{l}] Clear.\end{proof}",
        r"\begin{proof}{\bf of Theorem~\ref{t}} By \ref{l}.\end{proof}",
        r"\noindent\textbf{Proof of Theorem~\ref{t}.} By \ref{l}. \qed See \ref{m}.",
        r"\proof{Proof of Theorem~\ref{t}.} By \ref{l}. \endproof See \ref{m}.",
        r"\again*\paragraph{Proof.} By \ref{l}.\section{} See \ref{m}.",
    ],
)
def test_a_distant_proof_is_given_to_its_result(proof, tmp_path):
    body = r"""\begin{theorem}[name=Main,label=t,restate=again]\end{theorem}
        \begin{lem}\label{l}\end{lem}\begin{lem}\label{m}\end{lem}"""
    draft(tmp_path, body + proof)
    assert [list(r.uses) for r in results(tmp_path).values()] == [["lemma-0.2"], [], []]


def test_a_hypothesis_is_not_offered_as_the_claim():
    assert offered_claim(r"If $n \ge 1/\delta$, then $\Pr(A) \le \delta$.", "a", "a") == ""
    offered = offered_claim(r"For integers $n \ge 4$ with $f(n) < 1$, $n^2 \le 2^n$.", "a", "a")
    assert "n=integers(4)" in offered
    assert "leaves out $f(n) < 1$" in offered


@pytest.mark.parametrize(
    ("body", "files", "message"),
    [
        (r"\input{gone}", {}, "main.tex includes gone.tex, which is missing"),
        (r"\input{parts/a}", {"a": r"\input{parts/b}", "b": r"\input{a}"}, "a.tex → b.tex → a.tex"),
        ("No results.", {}, "no theorem-like environment"),
        (r"\def\d#1{#1#1#1#1#1#1#1#1}" + r"\d{" * 12 + "x" + "}" * 12, {}, "expands without end"),
    ],
)
def test_a_draft_that_cannot_be_read_is_refused_by_name(body, files, message, tmp_path):
    done = draft(tmp_path, body, **files)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "paper.py").exists()


def test_an_existing_file_is_kept(tmp_path):
    (tmp_path / "paper.py").write_text("mine")
    assert draft(tmp_path, r"\begin{lem}a\end{lem}").returncode == 2
    assert (tmp_path / "paper.py").read_text() == "mine"


def test_the_papers_text_stays_text(tmp_path):
    code = '""" + str(open("ran", "w")) + \'\'\' \\" \r open("ran", "w") \x0c \\\\'
    body = rf"\title{{{code}}}\def\loop{{\loop}}\begin{{lem}}[{code}]${code}$\loop\end{{lem}}"
    assert draft(tmp_path, body + rf"\begin{{proof}}\cite{{{code}}}\end{{proof}}").returncode == 0
    assert smoothcheck("review", "paper.py", cwd=tmp_path).returncode == 0
    assert not (tmp_path / "ran").exists()
    assert 'open("ran", "w")' in results(tmp_path)["lemma-0.1"].claims[0].statement
