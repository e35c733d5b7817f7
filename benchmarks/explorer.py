"""How soon a large explorer shows a picture, and answers a click, in headless Chromium.

    python benchmarks/explorer.py [model.safetensors]

Without a model it maps 100,000 made-up vectors first, which takes minutes. Other options go to
`wasserbed explore`. Needs Chromium and playwright.
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
from command import print_heading, print_row, run
from playwright.sync_api import sync_playwright

ITEMS = 100_000
LOADS = 3
CLICKS = 30

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
FIRST_PICTURE = f"{PAINTED}.then(() => performance.now())"
LABEL = "async (item) => (await import('#items')).labels[item]"
# From the click's own time stamp, to the first paint that has the neighbours.
TIMER = f"""() => {{
  const list = document.getElementById("neighbors");
  window.answered = new Promise((answer) => addEventListener("click", ({{ timeStamp }}) => {{
    const watcher = new MutationObserver(async () => {{
      if (list.ariaBusy !== "false") return;
      watcher.disconnect();
      await {PAINTED};
      answer(performance.now() - timeStamp);
    }});
    watcher.observe(list, {{ attributes: true }});
  }}, {{ capture: true, once: true }}));
}}"""


def made_up_map(folder: Path) -> Path:
    """Vectors in 200 clumps, a fifth of them between two."""
    random = np.random.default_rng(0)
    ends = random.normal(size=(200, 32))[random.integers(200, size=(2, ITEMS))]
    vectors = ends[0] + ends[1] * (random.random((ITEMS, 1)) < 0.2)
    np.save(folder / "vectors.npy", vectors + 0.5 * random.normal(size=vectors.shape))
    run("train", "vectors", folder / "vectors.npy", "-o", folder / "map.safetensors")
    return folder / "map.safetensors"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path, nargs="?")
    args, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        file = Path(folder, "explorer.html")
        model = args.model or made_up_map(Path(folder))
        items = run("explore", model, "-o", file, *options)["items"]
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        loads, clicks = [], []
        for _ in range(LOADS):
            page = browser.new_page(offline=True)
            page.goto(file.as_uri())
            loads.append(page.evaluate(FIRST_PICTURE))
            for item in np.random.default_rng(len(loads)).integers(items, size=CLICKS // LOADS):
                page.fill("#search", page.evaluate(LABEL, int(item)))
                page.evaluate(TIMER)
                page.locator("#matches .name").first.click()
                clicks.append(page.evaluate("answered"))
            page.close()
        print_heading("Items", "MB", "first picture, s", "click, ms", "slowest click, ms")
        megabytes, seconds = file.stat().st_size / 1e6, median(loads) / 1e3
        times = (f"{of(clicks):.0f}" for of in (median, max))
        print_row(f"{items:,}", f"{megabytes:.1f}", f"{seconds:.1f}", *times)


if __name__ == "__main__":
    main()
