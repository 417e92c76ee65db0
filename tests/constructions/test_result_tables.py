from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from constructions import Family
from constructions.learning.classes import thresholds
from constructions.learning.ladder_profiles import ladder_profile
from constructions.learning.regret_comparison import compare_regrets
from constructions.measures.named import diracs
from constructions.result_tables import Bounds, cell_text
from constructions.smoothness.profiles import family_profile

numbers = st.fractions(0, 50) | st.integers(0, 10**6).map(lambda k: Fraction(k, 10**5))


@given(numbers)
def test_a_number_is_exact_unless_it_is_marked(value):
    text = cell_text(value)
    error = abs(Fraction(text.removeprefix("≈")) - value)
    assert error <= value / 1000 if text.startswith("≈") else error == 0


@given(numbers, st.fractions(0, Fraction(1, 10**6)).filter(bool))
def test_bounds_are_rounded_outwards(lower, gap):
    shown = [Fraction(end) for end in cell_text(Bounds(lower, lower + gap))[1:-1].split(",")]
    assert shown[0] <= lower < lower + gap <= shown[1]


def test_results_display_themselves_with_labels_escaped():
    family = Family([[1, 0], [0, 1]], ["<b>", "&"])
    html = family_profile(family)._repr_html_()
    assert "{&lt;b&gt;} {&amp;}" in html
    assert "<b>" not in html
    assert "<td>5/4</td>" in compare_regrets(thresholds(3), diracs(3), 4)._repr_html_()
    assert "<td>1/3</td>" in ladder_profile(diracs, [3])._repr_html_()
