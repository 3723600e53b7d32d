"""The driver as a user runs it, against real schedulers and workers on loopback. CSP names the program."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil
from distributed import Client, LocalCluster

HERE = Path(__file__).parent
CSP = os.environ.get("CSP", str(HERE.parent / "target/debug/csp"))
DRIVER = [sys.executable, str(HERE / "csp_dask.py"), "--csp", CSP]
WEB = "127.0.0.1:0"
TIMEOUT = 120


@contextmanager
def running(*command: str) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + TIMEOUT
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def make_plan(folder: Path, *arguments: str) -> Path:
    journal = folder / "plan $(touch injected); .jsonl"
    journal.write_bytes(subprocess.check_output([CSP, *arguments], cwd=folder))
    return journal


def outcomes(journal: Path) -> list[str]:
    return [next(iter(json.loads(line)["outcome"])) for line in journal.read_text().splitlines()[1:]]


def test_a_count_is_split_again_and_outlives_a_worker(tmp_path: Path) -> None:
    journal = make_plan(tmp_path, "count", "queens", "13", "--propagation", "forward", "--split", "4")
    with ExitStack() as stack:
        cluster = stack.enter_context(LocalCluster(host="127.0.0.1", dashboard_address=WEB, n_workers=0))
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny", "--nthreads", "1"]
        worker += ["--host", "127.0.0.1", "--dashboard-address", WEB]
        victim, _ = (stack.enter_context(running(*worker)) for _ in range(2))
        client = stack.enter_context(Client(cluster))
        client.wait_for_workers(2, timeout=TIMEOUT)
        driver = stack.enter_context(running(*DRIVER, str(journal), "--address", address, "--split-after", "0.002"))
        wait_until(lambda: b'"count":[' in journal.read_bytes() and psutil.Process(victim.pid).children())
        victim.kill()
        assert subprocess.check_output([CSP, "jobs", "list", journal]), "the worker was killed too late"
        assert (driver.communicate(timeout=TIMEOUT)[0], driver.returncode) == ("73712\n", 0)
        assert len(client.nthreads()) == 1
    assert "split" in outcomes(journal)
    before = journal.read_bytes()
    assert subprocess.check_output([CSP, "count", "queens", "13", "--journal", journal]) == b"73712\n"
    assert journal.read_bytes() == before


def test_a_local_cluster_listens_on_loopback_alone_and_mends_a_torn_journal(tmp_path: Path) -> None:
    (tmp_path / "$(touch injected).txt").write_text("8\n")
    journal = make_plan(tmp_path, "solve", "queens", "$(touch injected).txt", "--all", "--split", "40")
    first, second = (subprocess.check_output([CSP, "jobs", "run", journal, job]) for job in "01")
    journal.write_bytes(journal.read_bytes() + first + second[:30])
    listeners: set[tuple[str, int] | tuple[()]] = set()
    with running(*DRIVER, str(journal), "--workers", "2") as driver:
        root = psutil.Process(driver.pid)

        def has_ended() -> bool:
            with suppress(psutil.Error):
                for process in [root, *root.children(recursive=True)]:
                    listeners.update(end.laddr for end in process.net_connections() if end.status == "LISTEN")
            time.sleep(0.05)
            return driver.poll() is not None

        wait_until(has_ended)
        answers = driver.communicate()[0].splitlines()
    assert len(answers) == len(set(answers)) == 92
    assert len(listeners) >= 6, "the scheduler and each worker have a port for Dask and one for the web"
    assert {address[0] for address in listeners if address} == {"127.0.0.1"}
    assert not Path("injected").exists()


def test_a_file_that_is_no_journal_is_left_alone(tmp_path: Path) -> None:
    notes = tmp_path / "notes.txt"
    notes.write_text("my notes")
    done = subprocess.run([*DRIVER, notes], capture_output=True, text=True, check=False)
    assert (done.returncode, notes.read_text()) == (2, "my notes")
    assert "not a plan or a journal" in done.stderr
