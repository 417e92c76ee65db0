"""Vectors and matrices against numpy, and the ties between eigenvalues."""

import math
import pickle
import random
from fractions import Fraction as F

import numpy as np
import pytest

import constructions as c
from constructions import det, eigenvalues, identity, inverse, matrix, norm, trace, vector


def drawn(rows, columns, seed=0):
    rng = random.Random(seed)
    return matrix(
        [[F(rng.randint(-9, 9), rng.randint(1, 4)) for _ in range(columns)] for _ in range(rows)]
    )


def floats(value):
    return np.array(value.tolist() if hasattr(value, "shape") else value, dtype=float)


M = drawn(5, 5)
S, G = M + M.T, M @ M.T
A, x = matrix([[1, 2], [3, 4]]), vector([1, 2])

EXPRESSIONS = [
    "A @ B", "x @ A @ y", "A.T @ x - y", "x.T @ B", "2 * A - A / 3", "A * A", "-x + 1", "1 - x",
    "x * y", "x ** 2", "abs(A)", "A[1]", "A[-1, 0]", "A[0][2]", "A[:, 1]", "B[1:, :1]",
    "A[[2, 0]]", "x[::-1]", "sum([A, A.T])", "A.sum()", "m.outer(x, B[0])", "m.diag(x)",
    "m.diag(B)", "m.trace(A)", "l.det(A)", "l.norm(x)", "l.norm(x, 1)", "l.norm(x, 3)",
    "l.norm(x, inf)", "l.norm(B)", "l.norm(B, 1)", "l.norm(B, inf)", "l.norm(B, 2)",
    "l.norm(B, 'nuc')", "l.matrix_power(A, 5)", "l.matrix_power(A, -2)",
]  # fmt: skip


@pytest.mark.parametrize("scale", [1, c.sqrt(2)], ids=["rational", "real"])
def test_expressions_mean_what_they_do_in_numpy(scale):
    ours = {"A": drawn(3, 3), "B": drawn(3, 2, 1), "x": drawn(1, 3, 2)[0], "y": drawn(1, 3, 3)[0]}
    ours = {name: scale * value for name, value in ours.items()}
    theirs = {name: floats(value) for name, value in ours.items()}
    for text in EXPRESSIONS:
        found = floats(eval(text, {**ours, "m": c, "l": c, "inf": c.INFINITY}))
        expected = eval(text, {**theirs, "m": np, "l": np.linalg, "inf": np.inf})
        assert found.shape == np.shape(expected), text
        assert np.allclose(found, expected), text


@pytest.mark.parametrize("n", range(1, 7))
def test_spectra_agree_with_numpy(n):
    B = drawn(n, 4, n)
    for square in (B @ B.T, B @ B.T - identity(n), c.log(2) * (B @ B.T) - c.PI * identity(n)):
        expected = np.linalg.eigvalsh(floats(square))
        assert np.allclose(floats(eigenvalues(square)), expected)
        assert c.is_psd(square) == (expected[0] > -1e-9)
        assert c.is_psd(square, definite=True) == (expected[0] > 1e-9)
    assert np.allclose(floats(c.singular_values(B)), np.linalg.svd(floats(B))[1])
    assert c.rank(B @ B.T) == c.rank(c.sqrt(2) * B) == min(n, 4)


TIES = {
    "trace": lambda: (sum(eigenvalues(S)), trace(S)),
    "two traces": lambda: ((eigenvalues(S) + eigenvalues(G)).sum(), trace(S + G)),
    "log det": lambda: (sum(c.log(1 + v) for v in eigenvalues(G)), c.log(det(identity(5) + G))),
    "Frobenius": lambda: (norm(c.singular_values(M)), norm(M)),
    "volume": lambda: (math.prod(c.singular_values(M)), abs(det(M))),
    "Weyl": lambda: (eigenvalues(G + G @ G)[-1], eigenvalues(G)[-1] + eigenvalues(G @ G)[-1]),
    "shift": lambda: (norm(eigenvalues(S) - eigenvalues(S + identity(5))), c.sqrt(5)),
    "mirror": lambda: (eigenvalues(-2 * S)[0], -2 * eigenvalues(S)[-1]),
    "inverse": lambda: (eigenvalues(inverse(G))[0], 1 / eigenvalues(G)[-1]),
    "nuclear": lambda: (norm(3 * M, "nuc"), 3 * norm(M.T, "nuc")),
    "exp": lambda: (
        trace(c.matrix_function(A + A.T, c.exp)),
        sum(map(c.exp, eigenvalues(A + A.T))),
    ),
}


@pytest.mark.parametrize("name", TIES)
def test_a_tie_is_decided_and_a_near_tie_is_not_taken_for_one(name):
    left, right = TIES[name]()
    tiny = F(1, 10**400)
    assert left == right
    assert right - tiny < left < right * (1 + tiny) + abs(right) * 2 * tiny


def test_a_square_root_squares_to_the_matrix():
    root = c.matrix_power(G[:3, :3], F(1, 2))
    assert root @ root == G[:3, :3]


def test_arrays_and_lists_convert():
    assert np.array([[1, 0], [0, 1]]) @ A == A == [[1, 2], [3, 4]]
    assert np.int64(2**62) * x * 4 == [2**64, 2**65]
    assert det(np.array([[2**40, 0], [0, 2**40]])) == 2**80
    assert x != 0
    assert A - A == 0
    assert pickle.loads(pickle.dumps(eigenvalues(S))) == eigenvalues(S)
    assert len({x, vector(["1", c.log(4) / c.log(2)])}) == 1


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: A @ [1, 2, 3], "2 × 2 matrix by a vector of length 3"),
        (lambda: A + x, "cannot add"),
        (lambda: A * x, "written @"),
        (lambda: A + x @ x.T, "outer"),
        (lambda: A**2, "matrix_power"),
        (lambda: 1 / A, "inverse"),
        (lambda: A <= A, "is_psd"),
        (lambda: inverse([[1, 2], [2, 4]]), "singular"),
        (lambda: eigenvalues(A), "symmetric"),
        (lambda: det([[1, 2]]), "square"),
        (lambda: matrix([[1, 2], [3]]), "one length"),
        (lambda: matrix(np.eye(2)), "float"),
        (lambda: 0.5 * x, "float"),
        (lambda: identity(10**5), "at most"),
        (lambda: eigenvalues(identity(65)), "up to 64"),
    ],
)
def test_a_refusal_names_its_cause(call, cause):
    with pytest.raises(c.SmoothcheckError, match=cause):
        call()
