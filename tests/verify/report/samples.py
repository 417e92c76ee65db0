"""Reviews to render, and readers for what is rendered."""

from dataclasses import replace
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from verify.outcomes.outcome import Description, Outcome
from verify.outcomes.review import FindingReport, ResultReport, Review
from verify.outcomes.rows import Shown
from verify.outcomes.witness import ShownRelation, SpaceSize, Witness, WorkedExample

MARKUP = [
    "<script>document.title = 'changed'</script>",
    '"><img src=x onerror="document.title = 1">',
    "</pre></title></style><h1>heading</h1>",
    "[a link](page.html) ![a picture](picture.png) <page.html>",
    "*stars* __lines__ `ticks` ~~waves~~ &amp; &#60; back\\slash",
    "{{ review }} {% raw %}",
    r"$\href{page.html}{x}$ $\style{color:red}{x}$",
]


def witness(inputs=(("epsilon", "1/3"),), **fields):
    failure = ShownRelation("ε ≤ 1/4", False, Shown("", "1/3"), "≤", Shown("", "1/4"))
    worked = WorkedExample(tuple(Shown(*pair) for pair in inputs), relations=(failure,))
    return Witness("lemma-1.bound", dict(inputs), (SpaceSize(2),), worked=worked, **fields)


def refuted(name="lemma-1.bound", found=None, **about):
    about = {"statement": r"Always $\epsilon \le 1/4$.", "source": "Section 2"} | about
    return Outcome(name, "refuted", Description(**about), witness=found or witness())


def review_of(fault=None, *others, **finding):
    fault = refuted() if fault is None else fault
    names = tuple(outcome.id for outcome in (fault, *others))
    finding = {"title": "The bound is too small", "severity": "step"} | finding
    repairs = tuple(outcome.id for outcome in others if outcome.about.repairs)
    return Review(
        "A draft",
        (fault, *others),
        (ResultReport("lemma-1", "step-false", claims=names),),
        (FindingReport(claims=(fault.id,), results=("lemma-1",), repairs=repairs, **finding),),
        written_by="its author",
    )


def review_full_of(text):
    """A review with this text wherever a user can put one."""
    found = witness([(text, text)], boundary=text)
    about = dict.fromkeys(["statement", "source", "reading", "code"], text)
    fault = refuted(text, found, **about)
    written = dict.fromkeys(["title", "cause", "repair", "consequence", "corrected_in"], text)
    review = review_of(fault, Outcome(f"{text}.", "unchecked", reason=text), **written)
    result = replace(review.results[0], id=text, title=text, remarks=(text,), also_numbered=text)
    return replace(
        review,
        results=(result,),
        findings=(replace(review.findings[0], results=(text,), reaches=(text,)),),
        claims_files=(text,),
        not_reached=(text,),
        **dict.fromkeys(["title", "reference", "authors", "written_by"], text),
    )


class Parsed(HTMLParser):
    """The elements of a page, as pairs of a tag and its attributes, and its text."""

    def __init__(self, page):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(page)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    @property
    def tags(self):
        return [tag for tag, _ in self.elements]


def rendered(markdown):
    return Parsed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
