"""Several ranks train one model, and fail as one."""

import json
import os
import signal
import sys
import time

import pytest
from safetensors import safe_open

import wasserbed

TASKS = {
    "a map": "vectors vectors.npy --epochs 2",
    "a map of a graph": "graph small.txt --fit map --epochs 2",
    "words": "words corpus.txt --points 4 --epochs 2",
    "a map of words": "words corpus.txt --dim 2 --epochs 2",
    "links": "graph small.txt --fit links --epochs 3",
    "a large graph": "graph large.txt --points 2 --dim 2 --epochs 1",
}


def finish(process):
    """A job's status, output and complaints. It must end."""
    output, complaints = process.communicate(timeout=180)
    return process.returncode, output, complaints


def train(job, line, ranks):
    lines = [f"train {line} --mpi --json -q --threads {1 + rank % 2}" for rank in range(ranks)]
    status, output, complaints = finish(job(*lines))
    assert (status, complaints) == (0, "")
    return json.loads(output)


@pytest.mark.parametrize("task", TASKS)
def test_any_number_of_ranks_gives_the_same_bytes(job, task, tmp_path):
    for ranks in (1, 2, 3):
        report = train(job, f"{TASKS[task]} -o {tmp_path}/{ranks}", ranks)
        assert report["ranks"] == ranks
        assert report["rounds"] > 1
    runs = [sorted(tmp_path.glob(f"{ranks}*")) for ranks in (1, 2, 3)]
    assert len({tuple(path.read_bytes() for path in files) for files in runs}) == 1


def saved_step(path):
    with safe_open(path, "numpy") as file:
        record = json.loads(file.metadata()["wasserbed"])["checkpoint"]
    return record["step"], record["steps"]


@pytest.mark.parametrize(
    "line", ["vectors vectors.npy --epochs 40", "graph small.txt --fit links --epochs 30"]
)
def test_a_killed_rank_ends_the_job_and_other_ranks_resume_it(job, hosts, line, tmp_path):
    saved, model, whole = (tmp_path / name for name in ("saved", "model", "whole"))
    model.write_text("an earlier model")
    saving = f"{line} -o {model} --checkpoint {saved}"
    running = job(*[f"train {saving} --checkpoint-every 0 --mpi --threads 1"] * 2)
    while not (saved.exists() and saved_step(saved)[0] > 0):
        assert running.poll() is None
        time.sleep(0.005)
    (second,) = hosts.processes(1)
    os.kill(second, signal.SIGKILL)
    assert finish(running)[0] != 0
    assert model.read_text() == "an earlier model"
    step, steps = saved_step(saved)
    assert 0 < step < steps

    train(job, f"{saving} --resume", 3)
    train(job, f"{line} -o {whole}", 1)
    assert model.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("name", ["SIGTERM", "SIGUSR1", "SIGHUP"])
def test_a_signal_to_one_rank_saves_the_run(job, hosts, name, tmp_path):
    saved, number = tmp_path / "saved", getattr(signal, name)
    line = f"train graph small.txt --fit links --epochs 1000000 -o {tmp_path}/model --mpi -q"
    # Under nohup the ranks would inherit that SIGHUP is ignored.
    before = signal.signal(number, signal.SIG_DFL)
    running = job(*[f"{line} --checkpoint {saved} --checkpoint-every 1e6 --threads 1"] * 2)
    signal.signal(number, before)
    while not saved.exists():
        assert running.poll() is None
        time.sleep(0.005)
    (second,) = hosts.processes(1)
    os.kill(second, number)
    status, _, complaints = finish(running)
    assert status != 0
    assert "--resume" in complaints
    assert saved_step(saved)[0] > 0
    assert os.listdir(tmp_path) == ["saved"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("other.npy", "rank 1 was given another input"),
        ("vectors.npy --seed 1", "rank 1 was given other options"),
        ("absent.npy", "rank 1 failed: "),
        ("vectors.npy --unheard-of", "rank 1 failed: unexpected argument"),
    ],
)
def test_a_rank_that_differs_ends_the_job_with_one_message(job, second, message, tmp_path):
    lines = (f"train vectors {own} -o {tmp_path}/model --mpi -q" for own in ("vectors.npy", second))
    status, _, complaints = finish(job(*lines))
    assert status != 0
    assert complaints.count("error:") == 1
    assert message in complaints
    assert not list(tmp_path.iterdir())


def test_several_processes_without_mpi_get_one_warning(job, tmp_path):
    lines = (f"train graph small.txt --epochs 1 -q -o {tmp_path}/{rank}" for rank in range(2))
    status, _, complaints = finish(job(*lines))
    assert status == 0
    assert complaints.count("add --mpi") == 1


def test_without_mpi4py_the_message_says_what_to_install(job, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys\nsys.modules['mpi4py'] = None\n"
        "from wasserbed.__main__ import main\nsys.exit(main())"
    )
    line = f"{script} train graph small.txt --mpi -o {tmp_path}/model"
    status, _, complaints = finish(job(line, line, program=[sys.executable]))
    assert status == 1
    assert complaints.count('pip install "wasserbed[mpi]"') == 1


SCRIPT = """
import sys, numpy, wasserbed
from mpi4py import MPI
# As for messages past MPI's limit.
wasserbed._mpi._MOST = 4096
comm, vectors = MPI.COMM_WORLD, numpy.load("vectors.npy")
try:
    wasserbed.train_vectors([vectors, object()][comm.rank], comm=comm)
except Exception as error:
    assert comm.rank == 1 or "rank 1 failed" in str(error), error
else:
    sys.exit("no error")
try:
    wasserbed.train_vectors(vectors, epochs=1, comm=comm, callback=lambda *_: 1 / comm.rank)
except (ZeroDivisionError, OSError, KeyboardInterrupt):
    pass
else:
    sys.exit("no error from the callback")
wasserbed.train_vectors(vectors, epochs=2, comm=comm).save(f"{sys.argv[1]}/{comm.rank}")
"""


def test_comm_gives_every_rank_the_model_even_after_a_failed_call(job, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    running = job(*[f"{tmp_path}/script.py {tmp_path}"] * 2, program=[sys.executable])
    assert finish(running) == (0, "", "")
    train(job, f"{TASKS['a map']} -o {tmp_path}/command", 1)
    models = (wasserbed.load(tmp_path / name) for name in ("0", "1", "command"))
    assert len({model.points.tobytes() for model in models}) == 1
