"""Small input files under the names that the docs use, with the items that their commands ask for.

There is no model among them, so a page must train each model that it opens.
"""

import gzip
import itertools
import json

import anndata
import networkx as nx
import numpy as np

TOPICS = [
    ["guitar", "drums", "flute", "rock", "red", "plays", "singing", "man", "woman", "a", "is"],
    ["apple", "microsoft", "java", "bank", "algebra", "one", "united", "parliament", "the"],
    [
        "paris",
        "berlin",
        "rome",
        "vienna",
        "madrid",
        "venice",
        "nice",
        "friendly",
        "spring",
        "pitch",
    ],
    ["iron", "copper", "zinc", "nickel", "silver", "oxygen", "rock", "apple", "bank"],
]
TOPICS[3] += ["trunk", "memory"]
TOPIC_OF = {word: topic for topic, words in enumerate(TOPICS) for word in words}
CITIES = ["Köln", "Bonn", "Koblenz", "Trier", "Mainz", "Aachen"]


def table(rows, header=None, separator=" "):
    rows = [header, *rows] if header else rows
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def csv(header, rows):
    return table(rows, header.split(","), ",")


def graphs():
    ring = nx.circulant_graph(12, [1, 2])
    roads = [(a, b, 30 + 10 * at) for at, (a, b) in enumerate(itertools.pairwise(CITIES))]
    large = table(nx.barabasi_albert_graph(1100, 2, seed=0).edges)
    ratings = [
        (user, film, 1 + (user + film) % 5)
        for user in range(1, 9)
        for film in range(user, user + 5)
    ]
    return {
        "edges.csv": csv("source,target", ring.edges),
        "cora.edges": table(nx.circulant_graph(140, [1, 2]).edges),
        "big.txt": table(ring.edges),
        "new-graph.txt": table([*ring.edges, (12, 0), (12, 1)]),
        "roads.csv": csv("from,to,length", roads),
        "roads.txt": table(roads),
        "more-roads.csv": csv("from,to,length", [*roads, ("Aachen", "Lüttich", 50)]),
        "friends.graphml": "\n".join(nx.generate_graphml(nx.cycle_graph(5))),
        "ca-GrQc.txt.gz": large,
        "com-amazon.ungraph.txt.gz": large,
        "web-Google.txt.gz": large,
        "ratings.csv": csv("userId,movieId,rating", ratings),
        "in-stock.txt": table([film] for film in range(1, 13)),
    }


def vectors(random):
    def vector(topic):
        return (3 * np.eye(len(TOPICS), 8)[topic] + random.normal(size=8)).round(3)

    questions = {f"q{number}": number % len(TOPICS) for number in range(60)}
    titles = [
        (label, " ".join(random.choice(TOPICS[topic], 4)), f"tag{topic}")
        for label, topic in questions.items()
    ]
    return {
        "glove.txt": table([word, *vector(topic)] for word, topic in TOPIC_OF.items()),
        "new.txt": table([word, *vector(0)] for word in ["violin", "piano", "cello"]),
        "items.csv": csv("word,tag", [(word, f"tag{topic}") for word, topic in TOPIC_OF.items()]),
        "titles.vec": table([label, *vector(topic)] for label, topic in questions.items()),
        "titles.csv": csv("id,title,tag", titles),
    }


def texts(random):
    def sentences(topics, count, length=8):
        return [random.choice(topics[number % len(topics)], length) for number in range(count)]

    corpus = table(sentences(TOPICS, 400))
    products = [[f"SKU-{colour}-{size}" for size in range(5)] for colour in ["RED", "BLUE"]]
    groceries = [["whole milk", "bread", "butter", "eggs"], ["beer", "salted nuts", "crisps"]]
    baskets = [f'"{", ".join(basket)}"' for basket in sentences(groceries, 60, 3)]
    pairs = itertools.combinations(["guitar", "drums", "paris", "rome", "iron", "zinc"], 2)
    scores = [(a, b, 9 if TOPIC_OF[a] == TOPIC_OF[b] else 1) for a, b in pairs]
    return {
        **dict.fromkeys(["corpus.txt", "corpus.txt.gz", "wiki12m.txt", "text8"], corpus),
        "more.txt": table(sentences([["violin", *TOPICS[0]]], 20)),
        "items.txt": table([["guitar"], ["algebra"]]),
        "clicks.txt": table(sentences(products, 60)),
        "orders.csv": csv("order,basket", enumerate(baskets)),
        "wordsim/pairs.txt": table(scores, separator="\t"),
    }


def collections(random):
    def note(number):
        return " ".join(random.choice(TOPICS[number % len(TOPICS)], 12))

    def paper(number):
        return json.dumps({"id": f"p{number}", "summary": note(number), "field": number % 4})

    def cells(samples):
        status = ["ill", "well"]
        rows = [(f"s{it}", status[it % 2], *random.normal(it % 2, size=2)) for it in samples]
        return csv("sample,status,area,solidity", rows)

    return {
        "papers.jsonl": table([paper(number)] for number in range(60)),
        "new-papers.jsonl": table([paper(number)] for number in range(60, 64)),
        **{f"notes/{number}.md": note(number) for number in range(20)},
        "cells.csv": cells([1, 2, 3, 4, 5, 6] * 20),
        "new-cells.csv": cells([7] * 20),
    }


def annotated(random):
    kinds, genes = np.arange(120) % 3, ["CD79A", "CD3E", "LYZ", "NKG7"]
    obs = {"sample": [f"s{it % 6}" for it in range(120)], "status": ["ill", "well"] * 60}
    counts = random.poisson(1 + 20 * np.eye(3, 4)[kinds])
    adata = anndata.AnnData(np.log1p(counts), obs, {"var_names": genes})
    adata.obsm["X_pca"] = adata.X - adata.X.mean(axis=0)
    return adata


def write_samples(folder):
    random = np.random.default_rng(0)
    for name, text in (graphs() | vectors(random) | texts(random) | collections(random)).items():
        path = folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    annotated(random).write_h5ad(folder / "cells.h5ad")
