"""Trains a small network that maps images of digits to clouds, and scores it on unseen images.

This is the paper's general map, from any input to a cloud. From a checkout, run it with:

    pip install ".[torch,sklearn]"
    python examples/digits.py

The images are the UCI handwritten digits (Alpaydin and Kaynak, 1998) that scikit-learn includes.
"""

from pathlib import Path

import numpy as np
import torch
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

import wasserbed
from wasserbed.torch import distance

POINTS, DIM = 8, 2
# Training and search must measure by the same distance.
REG = 0.1
BATCH = 32
MARGIN = 2.0


def train(images: torch.Tensor, digits: torch.Tensor, epochs: int) -> torch.nn.Module:
    """Pulls the clouds of equal digits together, and pushes the others past a margin."""
    encoder = torch.nn.Sequential(
        torch.nn.Linear(images.shape[1], 128),
        torch.nn.ReLU(),
        torch.nn.Linear(128, POINTS * DIM),
        torch.nn.Unflatten(-1, (POINTS, DIM)),
    )
    optimizer = torch.optim.Adam(encoder.parameters(), lr=5e-3)
    for _ in range(epochs):
        for batch in torch.randperm(len(images)).split(BATCH):
            clouds = encoder(images[batch])
            left, right = torch.triu_indices(len(batch), len(batch), offset=1)
            apart = distance(clouds[left], clouds[right], reg=REG)
            same = digits[batch][left] == digits[batch][right]
            loss = torch.where(same, apart, torch.relu(MARGIN - apart)).square().mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
    return encoder


def main(epochs: int = 30, picture: Path = Path("digits.png")) -> float:
    """Gives the share of unseen images whose nearest training cloud shows the same digit."""
    torch.manual_seed(0)
    # The network is too small to gain from more threads.
    torch.set_num_threads(1)
    images, digits = load_digits(return_X_y=True)
    seen, unseen, seen_digits, unseen_digits = train_test_split(
        (images / 16).astype(np.float32), digits, random_state=0, stratify=digits
    )
    encoder = train(torch.tensor(seen), torch.tensor(seen_digits), epochs)

    with torch.no_grad():
        model = wasserbed.Model(encoder(torch.tensor(seen)), reg=REG)
        clouds = encoder(torch.tensor(unseen))
    nearest = [model.index(model.neighbors(cloud, n=1)[0][0]) for cloud in clouds]
    accuracy = float(np.mean(seen_digits[nearest] == unseen_digits))
    print(f"{accuracy:.1%} of {len(unseen)} unseen images have their digit's cloud nearest")

    classes = {digit: np.flatnonzero(unseen_digits == digit) for digit in range(10)}
    wasserbed.Model(clouds, reg=REG).plot_classes(classes, side_by_side=True).save(picture)
    print(f"wrote {picture}")
    return accuracy


if __name__ == "__main__":
    main()
