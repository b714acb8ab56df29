import os
import secrets
import socket
import subprocess
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

from anchormark import Columns
from anchormark.cluster import mark_on_cluster
from anchormark.scoring.scorer import Scorer
from tests.conftest import read_csv, write_csv


@pytest.fixture(scope="module")
def job(example, fast_scorer, tmp_path_factory):
    """A model, and the same 2,400 essays in one table and in twelve shards."""
    folder, texts = tmp_path_factory.mktemp("job"), list(example.intended)
    fast_scorer.save(folder / "model")
    rows = [{"id": f"{n:05}", "text": texts[n % 14][: 150 + n // 14]} for n in range(2400)]
    write_csv(folder / "all.csv", rows)
    (folder / "shards").mkdir()
    (folder / "shards/_SUCCESS").touch()
    for shard in range(12):
        part = rows[shard * 200 : (shard + 1) * 200]
        if shard % 2:
            write_csv(folder / f"shards/{shard:02}.csv", part)
        else:
            pd.DataFrame(part).to_parquet(folder / f"shards/{shard:02}.parquet")
    return folder


def test_a_job_stopped_part_way_leaves_the_earlier_output(job, run, tmp_path, monkeypatch):
    batches, mark = [], Scorer.mark

    def stopped_at_the_second_batch(scorer, essays):
        batches.append(len(essays.essays))
        if len(batches) == 2:
            raise KeyboardInterrupt
        return mark(scorer, essays)

    monkeypatch.setattr(Scorer, "mark", stopped_at_the_second_batch)
    output = tmp_path / "marks.csv"
    output.write_text("earlier")
    assert run("score", job / "all.csv", "--model", job / "model", "-o", output)[0] == 130
    assert batches == [1000, 1000]
    assert (list(tmp_path.iterdir()), output.read_text()) == ([output], "earlier")


def test_two_processes_share_one_cache(tmp_path):
    code = (
        "import sys; from anchormark.representations import cache\n"
        "for n in range(150):\n"
        "    entry = {cache.key_of(sys.argv[1], str(n)): bytes([n]) * 1500}\n"
        "    cache.store(entry); assert cache.fetch(list(entry)) == entry"
    )
    environment = os.environ | {"ANCHORMARK_CACHE": str(tmp_path)}
    both = [subprocess.Popen([sys.executable, "-c", code, n], env=environment) for n in "ab"]
    assert [process.wait() for process in both] == [0, 0]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    # Without this file, Ray's head asks cloud metadata addresses where it is running.
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [
        Path(sys.executable).with_name("ray"),
        "start",
        "--head",
        "--block",
        f"--port={port}",
    ]
    command += ["--num-cpus=2", "--object-store-memory=200000000", "--include-dashboard=false"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps Ray on loopback.
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_AUTH_MODE", "token")
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        patch.setenv("PYTHONUNBUFFERED", "1")
        with psutil.Popen(command, stdout=subprocess.PIPE, text=True) as head:
            try:
                assert any("Ray runtime started" in line for line in head.stdout)
                yield f"127.0.0.1:{port}", head
            finally:
                for process in [*head.children(recursive=True), head]:
                    process.kill()


def test_a_cluster_gives_one_process_s_results(job, cluster, run, tmp_path):
    options = ["--model", job / "model", "-o"]
    run("score", job / "all.csv", *options, tmp_path / "alone.csv")
    status, said = run("score", job / "shards", "--ray", cluster[0], *options, tmp_path / "ray.csv")
    assert status == 0, said
    columns = ("id", "mark", "estimate", "low", "high", "source")
    alone, spread = (
        [[row[name] for name in columns] for row in read_csv(tmp_path / name)]
        for name in ("alone.csv", "ray.csv")
    )
    assert (len(spread), spread) == (2400, alone)


def test_a_killed_worker_loses_and_doubles_no_row(job, cluster):
    address, head = cluster
    ids, killed = [], []
    for essays, results in mark_on_cluster(job / "shards", Columns(), job / "model", address):
        if not ids:
            killed = [
                p for p in head.children(recursive=True) if "_Marker" in " ".join(p.cmdline())
            ]
            for worker in killed:
                worker.kill()
        assert len(results["mark"]) == len(essays.essays)
        ids += [essay.id for essay in essays.essays]
    assert killed
    assert ids == [f"{n:05}" for n in range(2400)]


def test_an_id_repeated_in_a_later_batch_is_refused(job, run, tmp_path):
    rows = read_csv(job / "all.csv")[:1100]
    write_csv(tmp_path / "in.csv", [*rows, rows[7]])
    options = ["--model", job / "model", "-o", tmp_path / "marks.csv"]
    status, said = run("score", tmp_path / "in.csv", *options)
    assert (status, "row 1102: the id '00007' is also in row 9" in said) == (1, True)
    assert not (tmp_path / "marks.csv").exists()


def test_a_closed_pipe_stops_no_file_from_being_written(job, tmp_path):
    table = write_csv(tmp_path / "in.csv", read_csv(job / "all.csv")[:3])
    command = [sys.executable, "-m", "anchormark", "score", table, "--model", job / "model"]
    command += ["-o", tmp_path / "marks.csv", "--report", tmp_path / "report.html"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert (tmp_path / "report.html").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full and a limit on file size")
@pytest.mark.parametrize(
    ("name", "shell"),
    [
        ("marks.csv", 'ulimit -f 1; "$@"'),
        ("marks.xlsx", 'ulimit -f 1; "$@"'),
        ("marks.xlsx", 'ulimit -f 7; "$@"'),
        ("marks.csv", '"$@" > /dev/full'),
    ],
)
def test_a_full_disk_gives_one_message_and_leaves_no_stray_file(job, tmp_path, name, shell):
    table = write_csv(tmp_path / "in.csv", read_csv(job / "all.csv")[:30])
    command = [sys.executable, "-B", "-m", "anchormark", "score", table, "--model", job / "model"]
    command += ["-o", tmp_path / name]
    done = subprocess.run(["bash", "-c", shell, "bash", *command], capture_output=True, text=True)
    [message] = done.stderr.splitlines()
    assert (done.returncode, message.startswith("anchormark: Cannot")) == (1, True)
    written = {path.name for path in tmp_path.iterdir()} - {"in.csv"}
    assert written == ({name} if "/dev/full" in shell else set())
