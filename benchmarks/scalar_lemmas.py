"""Standard inequalities between real numbers, and a short notation in which to write them.

A lemma is "ranges | premises | goal", or "ranges | goal", in Python's syntax. A range is such as
"x (0, inf)" or "p [0, 1]", with "int" before the name of an integer.
"""

import ast
import re
from fractions import Fraction
from typing import Any

from verify.symbolic.obligations import Condition, Obligation, Variable
from verify.symbolic.terms import Term, number, variable

_KL = "p*log(p) - p*log(q) + (1-p)*log(1-p) - (1-p)*log(1-q)"
_ENTROPY = "-p*log(p) - (1-p)*log(1-p)"

# The twenty on which we are compared with other tools.
STANDARD = {
    "log below its tangent": "x (-1, inf) | log(1+x) <= x",
    "log above a parabola": "x [0, inf) | log(1+x) >= x - x**2/2",
    "exp below a parabola": "x (-inf, 1] | exp(x) <= 1 + x + x**2",
    "binary Pinsker": f"p [0, 1]; q [0, 1] | {_KL} >= 2*(p-q)**2",
    "Hoeffding": "p [0, 1]; x | log(1 - p + p*exp(x)) <= p*x + x**2/8",
    "cosh": "x | (exp(x) + exp(-x))/2 <= exp(x**2/2)",
    "Bennett to Bernstein": "x [0, inf) | (1+x)*log(1+x) - x >= x**2/(2 + 2*x/3)",
    "x below a log": "a (0, inf); x (0, inf); b | x <= a*log(x) + b"
    " | x <= 2*a*log(2*a) + 2*b - 2*a",
    "no success": "p [0, 1]; n [0, inf) | (1-p)**n <= exp(-p*n)",
    "entropy from below": f"p [0, 1] | {_ENTROPY} >= 4*log(2)*p*(1-p)",
    "entropy from above": f"p [0, 1] | {_ENTROPY} <= 2*log(2)*sqrt(p*(1-p))",
    "subsampling": "q [0, 1]; x [0, 1] | log(1 + q*(exp(x) - 1)) <= 2*q*x",
    "log below a root": "x [0, inf) | log(1+x) <= x/sqrt(1+x)",
    "Bernstein": "x [0, 3) | exp(x) - 1 - x <= x**2/(2*(1 - x/3))",
    "compound interest": "x (0, inf) | (1 + 1/x)**x <= exp(1)",
    "log below x/e": "x (0, inf) | log(x) <= x/exp(1)",
    "relative Pinsker": f"p (0, 1); q (0, 1) | p <= q | {_KL} >= (p-q)**2/(2*q)",
    "Fenchel and Young": "x (0, inf); y | x*y <= x*log(x) - x + exp(y)",
    "lower tail": "p [0, 1]; x [0, inf) | log(1 - p + p*exp(-x)) <= -p*(1 - exp(-x))",
    "softplus": "x | log(1 + exp(x)) <= log(2) + x/2 + x**2/8",
}

FURTHER = {
    "no success, whole n": "p [0, 1]; int n [0, inf) | (1-p)**n <= exp(-p*n)",
    "exp above its tangent": "x | exp(x) >= 1 + x",
    "exp, strictly": "x | x != 0 | exp(x) > 1 + x",
    "log from below": "x (-1, inf) | log(1+x) >= x/(1+x)",
    "Padé from below": "x [0, inf) | log(1+x) >= 2*x/(2+x)",
    "Padé from above": "x [0, inf) | log(1+x) <= x*(6+x)/(6+4*x)",
    "Prod": "x [-1/2, inf) | log(1+x) >= x - x**2",
    "log on a half": "x [0, 1/2] | log(1-x) >= -2*x",
    "exp on the unit": "x [0, 1] | exp(-x) <= 1 - x/2",
    "exp chord": "x [0, 1] | exp(x) <= 1 + (exp(1)-1)*x",
    "e minus two": "x (-inf, 1] | exp(x) <= 1 + x + (exp(1)-2)*x**2",
    "exp of a negative": "x [0, inf) | exp(-x) <= 1 - x + x**2/2",
    "sub-Gaussian": "x | exp(x) <= x + exp(x**2)",
    "convexity of exp": "x [0, 1]; s | exp(s*x) <= 1 - x + x*exp(s)",
    "Bernoulli": "x [-1, inf); r [1, inf) | (1+x)**r >= 1 + r*x",
    "Bernoulli, whole n": "x [-1, inf); int n [0, inf) | (1+x)**n >= 1 + n*x",
    "Bernoulli reversed": "x [-1, inf); r [0, 1] | (1+x)**r <= 1 + r*x",
    "Young, squares": "a; b; c (0, inf) | a*b <= a**2/(2*c) + c*b**2/2",
    "Young, cubes": "a [0, inf); b [0, inf) | a*b <= a**3/3 + 2*b**(3/2)/3",
    "Young": "a (0, inf); b (0, inf); p (1, inf) | a*b <= a**p/p + b**(p/(p-1))*(p-1)/p",
    "two means": "a [0, inf); b [0, inf) | sqrt(a*b) <= (a+b)/2",
    "three means": "a [0, inf); b [0, inf); c [0, inf) | 27*a*b*c <= (a+b+c)**3",
    "weighted means": "a (0, inf); b (0, inf); t [0, 1] | a**t*b**(1-t) <= t*a + (1-t)*b",
    "logarithmic mean": "a (0, inf); b (a, inf) | sqrt(a*b) <= (b-a)/(log(b) - log(a))",
    "power mean": "a [0, inf); b [0, inf); p [1, inf) | (a+b)**p <= 2**(p-1)*(a**p + b**p)",
    "subadditive root": "a [0, inf); b [0, inf) | sqrt(a+b) <= sqrt(a) + sqrt(b)",
    "subadditive power": "a [0, inf); b [0, inf); p (0, 1] | (a+b)**p <= a**p + b**p",
    "Cauchy and Schwarz": "a; b; c; d | (a*c + b*d)**2 <= (a**2 + b**2)*(c**2 + d**2)",
    "Chernoff, upper": "d [0, 1] | exp(d)/(1+d)**(1+d) <= exp(-d**2/3)",
    "Chernoff, lower": "d [0, 1] | (1-d)*log(1-d) + d >= d**2/2",
    "Bennett, log": "x [0, inf) | (1+x)*log(1+x) - x >= x*log(1+x)/2",
    "sub-gamma": "x [0, inf) | 1 + x - sqrt(1 + 2*x) >= x**2/(2*(1+x))",
    "chi-squared": "x [0, 1/2) | -x - log(1 - 2*x)/2 <= x**2/(1 - 2*x)",
    "kl below chi-squared": f"p [0, 1]; q (0, 1) | {_KL} <= (p-q)**2/(q*(1-q))",
    "kl and its larger mass": f"p (0, 1); q (0, 1) | {_KL} >= (p-q)**2/(2*max(p, q))",
    "kl of a fair coin": "x [0, 1/4] | -log(1 - 4*x**2)/2 <= 8*log(4/3)*x**2",
    "entropy at most log 2": f"p [0, 1] | {_ENTROPY} <= log(2)",
    "entropy of a rare event": f"p (0, 1] | {_ENTROPY} <= p*log(exp(1)/p)",
    "Hellinger": "p [0, inf); q (0, inf) | p*log(p/q) - p + q >= (sqrt(p) - sqrt(q))**2",
    "Pinsker, pointwise": "x [0, inf) | (4 + 2*x)*(x*log(x) - x + 1) >= 3*(x-1)**2",
    "log-sum": "a (0, inf); b (0, inf); c (0, inf); d (0, inf)"
    " | a*log(a/b) + c*log(c/d) >= (a+c)*log((a+c)/(b+d))",
    "softplus and relu": "x | max(x, 0) < log(1 + exp(x)) <= max(x, 0) + log(2)",
    "log-sum-exp": "a; b | log(exp(a) + exp(b)) <= max(a, b) + log(2)",
    "tanh": "x | abs((exp(x) - exp(-x))/(exp(x) + exp(-x))) <= abs(x)",
    "tanh from below": "x [0, inf) | (exp(2*x) - 1)/(exp(2*x) + 1) >= x - x**3/3",
    "sigmoid's slope": "x | exp(x)/(1 + exp(x))**2 <= 1/4",
    "x to the x": "x [0, inf) | x**x >= exp(-1/exp(1))",
    "x log x": "x [0, 1] | -x*log(x) <= sqrt(x)",
    "log below a power": "x (0, inf); a (0, inf) | log(x) <= (x**a - 1)/a",
    "x exp(-x)": "x; a (0, inf) | x*exp(-a*x) <= 1/(a*exp(1))",
    "one over e": "x (1, inf) | (1 - 1/x)**(x-1) >= exp(-1)",
    "one quarter": "x [2, inf) | (1 - 1/x)**x >= 1/4",
    "self-bounding": "x [0, inf); a [0, inf); b [0, inf) | x <= a*sqrt(x) + b | x <= a**2 + 2*b",
    "self-bounding, sharper": "x [0, inf); a [0, inf); b [0, inf) | x <= a*sqrt(x) + b"
    " | x <= a**2 + b + a*sqrt(b)",
    "above twice a log": "a (0, inf); x (0, inf) | x >= 2*a*log(a) | x >= a*log(x)",
    "tuning a rate": "a (0, inf); b (0, inf); r (0, inf) | a/r + b*r >= 2*sqrt(a*b)",
    "a step of AdaGrad": "s [0, inf); a (0, inf) | a/sqrt(s+a) <= 2*sqrt(s+a) - 2*sqrt(s)",
    "a step of the potential": "s [0, inf); a [0, inf)"
    " | min(1, a/(1+s)) <= 2*log(1+s+a) - 2*log(1+s)",
    "a step of Stirling": "int t [1, inf) | log(t+1) >= (t+1)*log(t+1) - t*log(t) - 1",
    "a step of Frank and Wolfe": "int t [1, inf); e; f | e <= 2/(t+2)"
    " and f <= (1 - 2/(t+2))*e + 2/(t+2)**2 | f <= 2/(t+3)",
    "privacy's factor": "x [0, 1] | x*(exp(x) - 1) <= 2*x**2",
    "triangle": "a; b; c | abs(a-c) <= abs(a-b) + abs(b-c)",
    "simplex": "p [0, 1]; q [0, 1]; r [0, 1] | p + q + r == 1 | p*q + q*r + r*p <= 1/3",
    "floor": "x [1, inf) | floor(x) >= x/2",
    "whole numbers": "int n; int m | n < m | 2*n + 1 < 2*m",
    "a long part": "x (0, 1); y (0, 1) | exp(x*exp(y) + y*exp(x) - 2) >= x*exp(y) + y*exp(x) - 1",
    "a high power": "x | x**100 >= 1 + 100*(x-1)",
    "two errors": "a [0, inf); b [0, inf); v [0, inf); k | v <= 1 - exp(-k)/2 and 1 - b - v <= a"
    " | exp(-k)/2 <= a + b",
    "Mills": "x (0, inf) | 1 - normal_cdf(x) <= exp(-x**2/2)/(x*sqrt(2*pi))",
    "Mills from below": "x [0, inf) | 1 - normal_cdf(x) >= x/(1 + x**2)*exp(-x**2/2)/sqrt(2*pi)",
    "Gaussian tail": "x [0, inf) | 1 - normal_cdf(x) <= exp(-x**2/2)/2",
    "erf": "x [0, inf) | erf(x) <= 2*x/sqrt(pi)",
}

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "power"}
_COMPARISONS: dict[type, str] = {ast.LtE: "<=", ast.Lt: "<", ast.Eq: "=", ast.NotEq: "!="}
_REVERSED: dict[type, str] = {ast.GtE: "<=", ast.Gt: "<"}
_RANGE = re.compile(r"(int )?(\w+)(?: ([(\[])(.*), (.*)([)\]]))?")


def term(text: str) -> Term:
    return _read(ast.parse(text.strip(), mode="eval").body)


def _term(operation: Any, *operands: Any) -> Term:
    return Term(operation, *operands)


def _read(node: ast.expr) -> Term:
    match node:
        case ast.Constant(value=int(value)):
            return number(value)
        case ast.Name(id=name):
            return {"inf": Term("infinity"), "pi": Term("call", "pi")}.get(name) or variable(name)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            return Term("-", number(0), _read(operand))
        case ast.BinOp(left=left, op=operator, right=right):
            return _term(_OPERATORS[type(operator)], _read(left), _read(right))
        case ast.BoolOp(op=operator, values=values):
            return Term("and" if isinstance(operator, ast.And) else "or", *map(_read, values))
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return Term("if", _read(test), _read(body), _read(otherwise))
        case ast.Compare(left=left, ops=operators, comparators=rest):
            sides = [_read(side) for side in (left, *rest)]
            links = [
                _term(_REVERSED[kind], b, a)
                if kind in _REVERSED
                else _term(_COMPARISONS[kind], a, b)
                for kind, a, b in zip(map(type, operators), sides, sides[1:], strict=False)
            ]
            return links[0] if len(links) == 1 else Term("and", *links)
        case ast.Call(func=ast.Name(id="sqrt"), args=[argument]):
            return Term("power", _read(argument), number(Fraction(1, 2)))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            is_operation = name in ("log", "exp", "abs", "floor", "min", "max")
            return _term(*([name] if is_operation else ["call", name]), *map(_read, arguments))
    raise ValueError(f"cannot read {ast.unparse(node)}")


def _variable(text: str) -> Variable:
    if (found := _RANGE.fullmatch(text.strip())) is None:
        raise ValueError(f"cannot read the range {text}")
    whole, name, opening, *ends, closing = found.groups()
    low, high = (None if end in (None, "inf", "-inf") else term(end) for end in ends)
    return Variable(name, "integer" if whole else "real", low, high, opening == "(", closing == ")")


def obligation(lemma: str) -> Obligation:
    ranges, *premises, goal = lemma.split("|")
    return Obligation(
        tuple(_variable(text) for text in ranges.split(";") if text.strip()),
        tuple(Condition(term(premise)) for premise in premises),
        (Condition(term(goal)),),
    )
