"""Small inputs and models that several test files share."""

import json
import os
import subprocess
import sys

import networkx as nx
import numpy as np
import pytest

import wasserbed

TOPICS = [["cat", "dog", "horse", "cow", "goat"], ["red", "green", "blue", "pink", "grey"]]


@pytest.fixture(scope="session")
def karate():
    return nx.Graph(nx.karate_club_graph().edges())


@pytest.fixture(scope="session")
def model(karate):
    return wasserbed.train_graph(karate, points=4, dim=3, epochs=40)


@pytest.fixture(scope="session")
def topics():
    return TOPICS


@pytest.fixture(scope="session")
def sentences():
    """Each sentence keeps to one of two topics."""
    random = np.random.default_rng(0)
    return [random.choice(TOPICS[number % 2], 6).tolist() for number in range(400)]


@pytest.fixture(scope="session")
def blobs():
    """Rows in three clusters, and each row's cluster."""
    random = np.random.default_rng(0)
    classes = np.arange(90) % 3
    rows = 6 * np.eye(3, 5)[classes] + random.normal(size=(90, 5))
    return rows.astype(np.float32), classes


@pytest.fixture(scope="session")
def cli():
    """Runs the binary in WASSERBED_BIN, or else the package's command, and gives its JSON."""
    binary = os.environ.get("WASSERBED_BIN")
    command = [binary] if binary else [sys.executable, "-m", "wasserbed"]

    def run(*arguments):
        line = [*command, *map(str, arguments), "--json"]
        return json.loads(subprocess.run(line, check=True, stdout=subprocess.PIPE).stdout)

    return run


@pytest.fixture
def script(tmp_path):
    """Runs code as a script in a new Python, which has no terminal and no logging set up."""

    def run(code, *flags):
        path = tmp_path / "script.py"
        path.write_text(code)
        line = [sys.executable, *flags, path]
        return subprocess.run(line, capture_output=True, text=True, timeout=300)

    return run
