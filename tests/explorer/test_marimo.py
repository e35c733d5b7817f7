"""The live explorer and the progress bar, in marimo."""

from functools import partial

from notebooks import draw_lasso, explorer_in, marimo, require, saved_items, wait_for
from reader import members

NOTEBOOK = """
import marimo
app = marimo.App(width="full")

@app.cell
def _():
    import marimo as mo, wasserbed
    # The page is larger than any output may be.
    explorer = mo.ui.anywidget(wasserbed.load("{0}/map.safetensors").explore(title=" " * 10**7))
    explorer.selection = ["bank"]
    explorer
    return

@app.cell
def _(explorer):
    print("chosen", *explorer.value["selection"])
    return

@app.cell
def _(mo):
    button = mo.ui.run_button(label="Train")
    button
    return

@app.cell
def _(button, wasserbed):
    if button.value:
        wasserbed.train_graph([(1, 2), (2, 3)], epochs=10**6, threads=1)
    return
"""


def test_a_lasso_runs_the_cells_that_read_it_and_progress_shows(browser, trained, tmp_path):
    require("anywidget", "marimo")
    (tmp_path / "notebook.py").write_text(NOTEBOOK.format(trained))
    with marimo(browser, tmp_path, "notebook.py") as page:
        frame = explorer_in(page)
        wait_for(partial(members, frame), ["bank"])
        draw_lasso(frame)
        page.get_by_text(" ".join(["chosen", *saved_items(frame)]), exact=True).wait_for()
        page.get_by_role("button", name="Train").click()
        page.get_by_text("training [").wait_for()
