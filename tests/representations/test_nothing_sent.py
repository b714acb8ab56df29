import os
import select
import socket
import subprocess
import sys

import pytest
from platformdirs import user_cache_path

from tests.conftest import write_csv

WATCHED_COMMAND = """
import os, sys

def watch(event, details):
    if event.startswith("socket.") and event not in ("socket.__new__", "socket.gethostname"):
        os.write(2, f"{event} {details}".encode())
        os._exit(99)

sys.addaudithook(watch)
from anchormark.cli import main
status = main(sys.argv[1:])
sys.exit(status or "onnxruntime" not in sys.modules)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="It knows where Linux keeps a user's files")
def test_with_the_encoder_in_place_a_run_connects_nowhere_and_writes_only_its_own_files(
    tmp_path, example, run
):
    home = tmp_path / "home"
    cache = home / ".cache/anchormark"
    cache.mkdir(parents=True)
    rows = [row for row in example.rows if row["mark"]][:12]
    table = write_csv(tmp_path / "class.csv", [*rows[:-2], *(r | {"mark": ""} for r in rows[-2:])])
    assert run("score", table, "--scale", "1:6", "-o", tmp_path / "first.csv")[0] == 0
    (cache / "encoders").symlink_to(user_cache_path("anchormark") / "encoders")
    # Python's hook does not see native code, which would go to the proxy. `CI` silences some of it.
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        environment = dict.fromkeys(("http_proxy", "https_proxy", "all_proxy"), address)
        environment |= dict.fromkeys(("HOME", "TMPDIR"), str(home))
        environment["PYTHONPATH"] = os.pathsep.join(sys.path)
        command = ["-c", WATCHED_COMMAND, "score", table, "--scale", "1:6", "-o", "marks.csv"]
        subprocess.run([sys.executable, *command], cwd=home, env=environment, check=True)
        assert select.select([proxy], [], [], 0)[0] == []
    own = {cache.parent, cache, cache / "encoders", cache / "vectors.sqlite", home / "marks.csv"}
    assert set(home.rglob("*")) == own
