"""High values of a scale are drawn over low ones."""

import base64

import numpy as np
import pytest
from reader import download, inside

import wasserbed

COLOR_AT = """async ([address, x, y, scale]) => {
    const image = Object.assign(new Image(), { src: address });
    await image.decode();
    const copy = new OffscreenCanvas(image.width, image.height).getContext("2d");
    copy.drawImage(image, 0, 0);
    return [...copy.getImageData(scale * x, scale * y, 1, 1).data.slice(0, 3)];
}"""


@pytest.mark.parametrize("high", [0, 150, 299])
def test_one_high_value_shows_in_a_crowd_of_zeros_and_gaps(explorer, tmp_path, high):
    points = np.random.default_rng(0).uniform(-1, 1, size=(300, 1, 2))
    points[high] = 0
    wasserbed.Model(points, [f"n{item}" for item in range(300)]).save(explorer.model)
    cells = ["9.5" if item == high else "0" if item % 5 else "" for item in range(300)]
    table = tmp_path / "rows.csv"
    table.write_text("id,gene\n" + "".join(f"n{at},{cell}\n" for at, cell in enumerate(cells)))
    explorer.run("explore", "-o", explorer.html, "--data", table, "--color", "gene")
    page = explorer.page
    page.goto(explorer.html.as_uri() + "#view=0_0_200")

    x, y = inside(page, f"map.camera.pixel(spotAt({high}))")
    top = inside(page, "(await import('#coloring')).currentColoring().colors.at(-1)")
    pictures = [(inside(page, "map.dots.canvas.toDataURL()"), 1)]
    for button, kind, scale in [("#save-svg", "svg+xml", 1), ("#save-png", "png", 2)]:
        encoded = base64.b64encode(download(page, button)).decode()
        pictures.append((f"data:image/{kind};base64,{encoded}", scale))
    for address, scale in pictures:
        found = page.evaluate(COLOR_AT, [address, x, y, scale])
        assert found == pytest.approx(list(bytes.fromhex(top[1:])), abs=30)
