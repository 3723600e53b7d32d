"""Runs the jobs of a csp plan on a Dask cluster, appends their records to the plan's file, and prints the result.

The same command goes on where it stopped. Each worker needs the csp program, and no file.
"""

import argparse
import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any, BinaryIO

from distributed import Client, KilledWorker, LocalCluster, as_completed

Json = dict[str, Any]

LOOPBACK = "127.0.0.1"
RETRIES = 2  # of a job whose process fails; Dask itself moves the jobs of a lost worker
REPORT_SECONDS = 10.0
SYNC_SECONDS = 1.0
BAD_INPUT, CUT_SHORT = 2, 3


def call(command: list[str], text: str = "") -> str:
    """Runs a program, with no shell, and returns what it prints."""
    done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != 0:
        raise RuntimeError(done.stderr.strip().removeprefix("error: ") or f"{command[0]} ended with {done.returncode}")
    return done.stdout


def run_job(csp: str, plan: Json, job: Json, patience: float) -> str:
    """On a worker: returns the job's record, which splits the job if it outlasts its patience."""
    command = [csp, "jobs", "run", f"--split-after={patience}", "--", "-", job["id"]]
    return call(command, json.dumps({**plan, "jobs": [job]}))


def read_journal(journal: BinaryIO) -> tuple[Json, dict[str, Json]]:
    """Returns the plan and every job by its id. Leaves the file ready for appending, without a torn last line."""
    plan: Json = {}
    jobs: dict[str, Json] = {}
    sound, is_ended = 0, True
    for line in journal:
        if line.strip():
            try:
                value = json.loads(line)
            except ValueError:  # csp has checked all other lines
                break
            plan = plan or value
            jobs.update((job["id"], job) for job in value.get("jobs") or value["outcome"].get("split", []))
        sound, is_ended = sound + len(line), line.endswith(b"\n")
    journal.truncate(sound)
    journal.seek(sound)
    journal.write(b"" if is_ended else b"\n")
    return {**plan, "jobs": []}, jobs


@contextmanager
def connect(address: str | None, workers: int | None) -> Iterator[Client]:
    """Whoever reaches a Dask port can run code, so a local cluster listens on loopback alone."""
    if address is not None:
        with Client(address) as client:
            yield client
        return
    web = f"{LOOPBACK}:0"
    local = LocalCluster(
        host=LOOPBACK, dashboard_address=web, worker_dashboard_address=web, n_workers=workers, threads_per_worker=1
    )
    with local, Client(local) as client:
        print(f"dashboard: {client.dashboard_link}", file=sys.stderr)
        yield client


def drive(client: Client, journal: BinaryIO, plan: Json, jobs: list[Json], args: argparse.Namespace) -> None:
    """Runs jobs, and those that they are split into, until each has a record."""
    # As a task, the puzzle's text travels once, and is made again if its worker is lost.
    shared_plan = client.submit(json.loads, json.dumps(plan))
    running = as_completed(loop=client.loop)
    shares: dict[str, int] = {}

    def submit(job: Json) -> None:
        # Patience doubles with each split, so that a hard proof is not cut up for ever.
        patience = args.split_after * 2 ** job["id"].count(".")
        shares[job["id"]] = job["share"]
        running.add(
            client.submit(run_job, args.csp, shared_plan, job, patience, priority=job["share"], retries=RETRIES)
        )

    for job in jobs:
        submit(job)
    done = 0
    start = reported = synced = time.monotonic()
    for future in running:
        line = future.result()
        record = json.loads(line)
        journal.write(line.encode())
        journal.flush()
        share, pieces = shares.pop(record["job"]), record["outcome"].get("split", [])
        done += 0 if pieces else share
        for job in pieces:
            submit(job)
        now = time.monotonic()
        if now - synced >= SYNC_SECONDS:
            os.fsync(journal.fileno())
            synced = now
        if now - reported >= REPORT_SECONDS and done:
            left = timedelta(seconds=round((now - start) * sum(shares.values()) / done))
            print(f"{len(shares)} jobs to go, about {left} left", file=sys.stderr)
            reported = now


def main() -> int:
    """Returns the exit status, which is that of csp."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("journal", type=Path, help="a plan from --split, or a journal")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--address", help="the Dask scheduler (default: start a cluster on this machine)")
    where.add_argument("--workers", type=int, help="the size of that local cluster (default: one a core)")
    parser.add_argument("--split-after", type=float, default=60, metavar="SECONDS", help="split a longer job (60)")
    parser.add_argument("--csp", default="csp", metavar="PROGRAM", help="the csp program, here and on the workers")
    args = parser.parse_args()
    if not args.split_after > 0 or (args.workers is not None and args.workers < 1):
        parser.error("--split-after and --workers must be above 0")
    path = str(args.journal.resolve())
    try:
        with open(path, "r+b") as journal:
            try:
                fcntl.flock(journal, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise RuntimeError(f"{path}: another process is writing to this journal") from None
            if pending := call([args.csp, "jobs", "list", path]).split():
                plan, jobs = read_journal(journal)
                with connect(args.address, args.workers) as client:
                    drive(client, journal, plan, [jobs[name] for name in pending], args)
        return subprocess.run([args.csp, "jobs", "merge", path], check=False).returncode
    except (OSError, RuntimeError, KilledWorker) as error:
        print(f"error: {error}", file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        print("cut short; the same command goes on from here", file=sys.stderr)
        return CUT_SHORT


if __name__ == "__main__":
    sys.exit(main())
