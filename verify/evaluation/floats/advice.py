"""What to write in place of a function or a constant that gives a float."""

import re

_EXACT_FORMS = {
    "log": "log(x)",
    "ln": "log(x)",
    "log2": "log(x, 2)",
    "log10": "log(x, 10)",
    "log1p": "log(1 + x)",
    "exp": "exp(x)",
    "exp2": "power(2, x)",
    "expm1": "exp(x) - 1",
    "sqrt": "sqrt(x)",
    "cbrt": "power(x, Fraction(1, 3))",
    "hypot": "sqrt(x * x + y * y)",
    "pow": "power(x, y)",
    "power": "power(x, y)",
    "e": "exp(1)",
    "pi": "PI",
    "tau": "2 * PI",
    "inf": "INFINITY",
    "erf": "erf(x)",
    "erfc": "1 - erf(x)",
    "ndtr": "normal_cdf(x)",
    "ncdf": "normal_cdf(x)",
    "norm.cdf": "normal_cdf(x)",
    "norm.sf": "normal_cdf(-x)",
    "NormalDist.cdf": "normal_cdf(x)",
    "chi2.cdf": "chi_squared_cdf(x, k)",
    "chi2.sf": "1 - chi_squared_cdf(x, k)",
    "gamma": "gamma(x)",
    "lgamma": "log(gamma(x))",
    "gammaln": "log(gamma(x))",
    "lambertw": "lambert_w(x)",
    "sinh": "sinh(x)",
    "cosh": "cosh(x)",
    "tanh": "tanh(x)",
    "det": "det(A)",
    "slogdet": "log(det(A))",
    "inv": "inverse(A)",
    "solve": "inverse(A) @ b",
    "norm": "norm(x)",
    "matrix_rank": "rank(A)",
    "eye": "identity(n)",
    "identity": "identity(n)",
    **dict.fromkeys(("eig", "eigh", "eigvals", "eigvalsh"), "eigenvalues(A)"),
    **dict.fromkeys(("svd", "svdvals"), "singular_values(A)"),
    **dict.fromkeys(("expm", "logm", "sqrtm"), "matrix_function(f, A)"),
    "cholesky": "is_psd(A)",
}
_PLAIN_FORMS = {
    "fabs": "abs(x)",
    "fsum": "sum(values)",
    "comb": "math.comb(n, k)",
    "binom": "math.comb(n, k)",
    "factorial": "math.factorial(n)",
    **dict.fromkeys(("mean", "fmean", "average"), "sum(values) * Fraction(1, len(values))"),
    **dict.fromkeys(("zeros", "ones", "empty", "full"), "dtype=object, or a list of Fractions"),
    **dict.fromkeys(("isclose", "allclose", "approx"), "eq(a, b), since the numbers are exact"),
}
GENERAL = "use int, Fraction, and log, exp, sqrt and power from constructions"


def replacement(text: str) -> str | None:
    """Advice for a name such as ``math.erfc``, if there is an exact one for it."""
    parts = re.sub(r"\(.*\)", "", text).split(".")
    if form := _EXACT_FORMS.get(".".join(parts[-2:])) or _EXACT_FORMS.get(parts[-1]):
        name = re.findall(r"[A-Za-z_]{2,}", form)[0]
        return f"write {form} with constructions.{name}"
    if form := _PLAIN_FORMS.get(parts[-1]):
        return f"write {form}"
    return None
