import numpy as np
import pytest

from topkcrawler.page import minhash


def numbers(start, stop):
    return minhash.signature_of_numbers(np.arange(start, stop))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One, two three. FOUR five", {"one two three four", "two three four five"}),
        ("Hi!", {"hi"}),
        ("…", set()),
    ],
)
def test_shingles(text, expected):
    assert minhash.shingles(text) == expected


@pytest.mark.parametrize("shift", [0, 1000, 3000, 6000, 10_000])
def test_similarity_estimates_jaccard(shift):
    jaccard = (10_000 - shift) / (10_000 + shift)
    estimate = minhash.similarity(numbers(0, 10_000), numbers(shift, 10_000 + shift))
    assert estimate == pytest.approx(jaccard, abs=0.1)


def test_a_signature_is_the_same_in_every_process():
    assert minhash.signature(["wix", "squarespace"])[:2].tolist() == [3165738101, 2782387749]


def test_empty_sets_are_like_nothing():
    empty = minhash.signature([])
    assert minhash.similarity(empty, empty) == 0
    assert minhash.similar_groups([empty, empty], 0.5) == []


def test_alike_sets_are_found():
    signatures = [numbers(0, 100), numbers(500, 600), numbers(3, 103), numbers(900, 1000), numbers(500, 599)]
    assert minhash.similar_groups(signatures, 0.8) == [[0, 2], [1, 4]]
