"""gensim's query names, with its arguments and result shapes. Similarity is minus the distance."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import Path, as_labels, as_path
from ._clouds import Clouds
from ._progress import warn


class Correlation(NamedTuple):
    """A correlation, and its two-sided p-value under Student's t, as SciPy gives them."""

    statistic: float
    pvalue: float

    @property
    def correlation(self) -> float:
        return self.statistic


class GensimNames(Clouds):
    """The methods of a `Model` that people know from gensim's KeyedVectors."""

    def similarity(self, w1: object, w2: object) -> float:
        """Minus the distance, so that more is closer."""
        return -self.distance(w1, w2)

    @overload
    def most_similar(
        self,
        positive: Any = ...,
        negative: Any = ...,
        topn: int = ...,
        clip_start: int = ...,
        clip_end: int | None = ...,
        restrict_vocab: int | None = ...,
        indexer: None = ...,
    ) -> list[tuple[str, float]]: ...

    @overload
    def most_similar(
        self,
        positive: Any = ...,
        negative: Any = ...,
        *,
        topn: None,
        clip_start: int = ...,
        clip_end: int | None = ...,
        restrict_vocab: int | None = ...,
        indexer: None = ...,
    ) -> NDArray[np.float64]: ...

    def most_similar(
        self,
        positive: Any = None,
        negative: Any = None,
        topn: int | None = _native.NEIGHBORS,
        clip_start: int = 0,
        clip_end: int | None = None,
        restrict_vocab: int | None = None,
        indexer: None = None,
    ) -> list[tuple[str, float]] | NDArray[np.float64]:
        """The items near all of `positive` and far from `negative`, with their similarities.

        An item's similarity is minus its mean distance from the given ones, in which those of
        `negative` count against the rest. The given items are left out.

        Args:
            positive: An item, a cloud, or a list of them or of (item, weight).
            negative: The same.
            topn: How many to give; None gives the similarity of every item, (items,).
            clip_start: The first row to search.
            clip_end: The row to stop at.
            restrict_vocab: Searches this many rows, which for words are the most frequent.
            indexer: Must be None: the search is exact.
        """
        if indexer is not None:
            raise ValueError("indexer must be None: a vector index cannot search clouds")
        if topn is not None and topn < 1:
            return []
        terms = self._terms(positive, 1.0) + self._terms(negative, -1.0)
        total = sum(abs(weight) for _, weight in terms)
        if not 0 < total < math.inf:
            raise ValueError("positive or negative must hold an item, with a finite weight")
        bounds = slice(restrict_vocab) if restrict_vocab else slice(clip_start, clip_end or None)
        rows = np.arange(len(self))[bounds]
        if topn is not None and len(terms) == 1 and terms[0][1] > 0 and len(rows) == len(self):
            return [(item, -distance) for item, distance in self.neighbors(terms[0][0], topn)]

        scores = np.zeros(len(self))
        for query, weight in terms:
            scores -= weight / total * self.distances_from(query)
        if topn is None:
            return scores[bounds]
        given = [self.index(query) for query, _ in terms if isinstance(query, str)]
        rows = rows[~np.isin(rows, [*given, *map(self.index, self.unplaced)])]
        rows = rows[np.isfinite(scores[rows])]
        best = rows[np.argsort(-scores[rows], kind="stable")[:topn]]
        return [(self._labels[row], float(scores[row])) for row in best]

    def _terms(self, given: Any, sign: float) -> list[tuple[Any, float]]:
        if given is None:
            return []
        if isinstance(given, str) or not isinstance(given, Iterable) or hasattr(given, "ndim"):
            given = list(given) if getattr(given, "ndim", 0) in (1, 3) else [given]
        weighted = [
            term
            if isinstance(term, tuple) and len(term) == 2 and not self._is_item(term)
            else (term, sign)
            for term in given
        ]
        return [(self._query(query), float(weight)) for query, weight in weighted]

    def _is_item(self, pair: tuple[Any, ...]) -> bool:
        """Whether a tuple is a label, as a grid's node is, and not (item, weight)."""
        return np.isscalar(pair[0]) and pair in self

    def doesnt_match(self, words: Iterable[object]) -> str:
        """The item with the largest mean distance from the others. Unknown ones are left out."""
        labels = as_labels("words", words)
        known = [word for word in labels if word in self]
        if not known:
            raise ValueError("words must hold an item that the model has")
        _warn_left_out("words that the model lacks", len(known), len(labels))
        return known[int(np.argmax(self.pairwise(known, zero_diagonal=True).sum(axis=1)))]

    def evaluate_word_pairs(
        self,
        pairs: Path,
        delimiter: str = "\t",
        encoding: str = "utf8",
        restrict_vocab: int = 300_000,
        case_insensitive: bool = True,
        dummy4unknown: bool = False,
    ) -> tuple[Correlation, Correlation, float]:
        """Compares similarities with people's ratings of word pairs.

        Args:
            pairs: A file whose rows are two words and a score.
            delimiter: The character between columns; with the default, any is detected.
            encoding: The file's encoding.
            restrict_vocab: Only this many of the most frequent words count as known.
            case_insensitive: Takes the most frequent spelling of each word, in any case.
            dummy4unknown: Takes a pair with an unknown word for the least similar, not skipping it.

        Returns:
            Pearson's and Spearman's correlations, each with its p-value, and the percentage of
            pairs with an unknown word.
        """
        keywords = {"separator": None if delimiter == "\t" else delimiter, "encoding": encoding}
        rows = _native.read_word_pairs(as_path("pairs", pairs), keywords)

        def key(word: str) -> str:
            return unicodedata.normalize("NFC", word.upper() if case_insensitive else word)

        known = {key(label): label for label in reversed(self._labels[:restrict_vocab])}
        words = [(known.get(key(a)), known.get(key(b))) for a, b, _ in rows]
        found = np.array([None not in pair for pair in words], bool)
        if found.sum() < 2:
            raise ValueError(
                f"the model has both words of {found.sum()} pairs of {pairs}; 2 are needed"
            )
        distances = self.distances(*zip(*(pair for pair in words if None not in pair), strict=True))
        similarities = np.full(len(rows), -distances.max())
        similarities[found] = -distances
        ratings = np.array([rating for _, _, rating in rows])
        if not dummy4unknown:
            ratings, similarities = ratings[found], similarities[found]
            _warn_left_out("pairs with a word that the model lacks", len(ratings), len(rows))
        correlations = _native.correlations(ratings.tolist(), similarities.tolist())
        if correlations is None:
            raise ValueError(
                "the ratings or the distances are all equal, so they have no correlation"
            )
        pearson, spearman = correlations
        return Correlation(*pearson), Correlation(*spearman), float(100 * (1 - found.mean()))


def _warn_left_out(what: str, kept: int, total: int) -> None:
    if kept < total:
        warn(f"{what}, left out: {total - kept} of {total}")
