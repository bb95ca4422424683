"""Roundings to 16 bits that the terms of a sum share are admitted, and independent ones gain nothing."""

import numpy as np
import pytest

from oracle_support import array, bf16, conforms, expect, f32, normal

COUNT = 2**16


def stored(values):
    return array(values, bf16).astype(f32)


@pytest.mark.parametrize("formula", ["np.sum(x / 7 + 0.001)", "(x / 7 + 0.001) @ np.ones_like(x)"])
def test_equal_terms_are_rounded_alike(formula):
    x = array(np.random.default_rng(0).integers(-4, 5, COUNT), bf16)
    assert conforms(expect(formula, x=x), stored(stored(x.astype(f32) / 7) + stored(0.001)).sum())
    assert expect(formula.replace("+", "*"), x=normal(COUNT, bf16)).allowance < 0.01


def test_a_small_addend_is_lost_in_every_term():
    x, formula = normal(COUNT, bf16), "np.sum((x + z).reshape(4, -1).T * 2) / 2"
    same, varied = np.full(COUNT, 0.001, bf16), normal(COUNT, bf16, seed=1) * bf16(0.001)
    assert conforms(expect(formula, x=x, z=same), (x + same).astype(f32).sum())
    assert expect(formula, x=x, z=varied).allowance < 10


@pytest.mark.parametrize("formula", ["np.sum(-(x.mean() - x) * 3)", "(x - x.mean()) @ np.full_like(x, 3)"])
def test_the_rounding_of_a_mean_moves_every_term(formula):
    x = array(normal(COUNT) / 4 + 1.003, bf16)
    total = ((x.astype(f32) - stored(x.astype(f32).mean())) * 3).sum()
    assert total > 300
    assert conforms(expect(formula, x=x), total)
    assert not conforms(expect(formula, x=x, strict=True), total)


def test_the_means_of_other_rows_err_apart():
    x = normal((COUNT, 2), bf16)
    assert np.all(expect("np.sum(x - x.mean(1, keepdims=True), 0)", x=x).allowance < 20)


def test_an_addend_that_loses_no_bits_hides_no_fault():
    assert expect("np.sum(x + 0.5)", x=array(normal(COUNT) - 0.5, bf16)).allowance < 10


def test_opposite_terms_hide_no_fault():
    x = array(np.random.default_rng(0).choice([-1.5, 1.5], COUNT), bf16)
    assert expect("np.sum(x * z)", x=x, z=np.ones_like(x)).allowance < 10
