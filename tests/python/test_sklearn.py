import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import wasserbed
from wasserbed.sklearn import CloudEmbedding


@pytest.mark.parametrize("metric", ["euclidean", "cosine", "precomputed"])
def test_a_pipeline_classifies_new_rows(metric, blobs):
    rows, classes = blobs
    embedding = CloudEmbedding(4, points=2, metric=metric, epochs=20)
    pipeline = make_pipeline(embedding, KNeighborsClassifier())
    given = cdist(rows, rows) if metric == "precomputed" else rows
    assert cross_val_score(pipeline, given, classes, cv=2, error_score="raise").min() > 0.9


def test_new_rows_keep_their_precomputed_distances(blobs):
    old, new = blobs[0][:30], blobs[0][30:33]
    embedding = CloudEmbedding(metric="precomputed", epochs=60).fit(cdist(old, old))
    found = [embedding.model_.distances_from(cloud) for cloud in embedding.clouds(cdist(new, old))]
    assert np.mean(abs(found / cdist(new, old) - 1)) < 0.1


def test_a_row_that_fits_no_metric_is_still_transformed(blobs):
    old = blobs[0][:30]
    embedding = CloudEmbedding(4, metric="precomputed", epochs=20).fit(cdist(old, old))
    with pytest.warns(UserWarning, match="the fit"):
        assert np.isfinite(embedding.transform(np.full((1, 30), 0.01))).all()


def test_results_repeat(blobs):
    old, new = blobs[0][:40], blobs[0][40:50]
    embedding = CloudEmbedding(points=3, dim=2, epochs=5, random_state=4)
    features = embedding.fit_transform(old)
    assert features.shape == (40, 6)
    assert_array_equal(embedding.clouds(old), embedding.model_.points)
    assert_array_equal(embedding.transform(old[5:9]), features[5:9])
    assert_array_equal(embedding.transform(new[::-1])[::-1], embedding.transform(new))
    assert_array_equal(
        pickle.loads(pickle.dumps(embedding)).transform(new), embedding.transform(new)
    )
    assert clone(embedding).get_params() == embedding.get_params()
    assert_array_equal(clone(embedding).fit_transform(old), features)
    expected = wasserbed.train_vectors(old, metric="euclidean", points=3, dim=2, epochs=5, seed=4)
    assert_array_equal(embedding.model_.points, expected.points)
    assert len(embedding.get_feature_names_out()) == 6


@pytest.mark.parametrize("metric", ["euclidean", "precomputed"])
def test_scikit_learns_own_checks(metric):
    embedding = CloudEmbedding(points=2, dim=2, epochs=1, threads=1, metric=metric)
    check_estimator(embedding, on_skip=None)


def test_misuse(blobs):
    rows = blobs[0]
    with pytest.raises(NotFittedError):
        CloudEmbedding().transform(rows)
    with pytest.raises(ValueError, match="square"):
        CloudEmbedding(metric="precomputed").fit(abs(rows))
    with pytest.raises(ValueError, match="precomputed"):
        CloudEmbedding(metric="hamming").fit(rows)
    with pytest.raises(ValueError, match="5 features"):
        CloudEmbedding(points=2, epochs=1).fit(rows).transform(rows[:, :3])
