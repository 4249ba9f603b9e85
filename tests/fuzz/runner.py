"""Runs levels in a child process, and sees a crash, a hang or a flood of memory for what it is."""

import json
import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from tests.fuzz import damage

MOST_SECONDS = 40  # of processor time, which other work on the machine does not use up
MOST_BYTES = 3 * 2**30
ALLOWED = ("answered", "refused")


def write(folder, files):
    """Returns the path of the first file."""
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder / next(iter(files))


class Runner:
    def __init__(self, folder, asks=True):
        self._asks = asks
        self._folder, self._child, self._reader = folder, None, ThreadPoolExecutor(1)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._stop()

    def run(self, files, **caps):
        try:
            return self.open(write(self._folder / "case", files), **caps)
        finally:
            for each in "case", "cache":
                shutil.rmtree(self._folder / each, ignore_errors=True)

    def warm_up(self, kinds=damage.KINDS):
        """Kernels may have to be compiled. Returns the verdict on each sound level."""
        return {kind: self.run(damage.sound(kind), seconds=900) for kind in kinds}

    def open(self, path, seconds=MOST_SECONDS, memory=MOST_BYTES):
        child = self._child = self._child or self._start()
        started, before = time.monotonic(), self._usage()[0]
        print(json.dumps([str(path), self._asks]), file=child.stdin, flush=True)
        line, outcome = self._reader.submit(child.stdout.readline), "crash"
        while not wait([line], 0.1).done:
            used, held = self._usage()
            if used - before > seconds or time.monotonic() - started > 10 * seconds:
                outcome = "hang"
            elif held > memory:
                outcome = "memory"
            else:
                continue
            self._kill()
        if line.result():
            return json.loads(line.result()) | {"seconds": self._usage()[0] - before}
        self._stop()
        last = (self._folder / "log").read_text(errors="replace").strip().rpartition("\n")[2]
        return {"outcome": outcome, "text": f"status {child.returncode} after {last:.200}"}

    def _start(self):
        settings = {"CACHE": str(self._folder / "cache"), "TEXT_MODEL": "off", "IMAGE_MODEL": "off"}
        with (self._folder / "log").open("w") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "tests.fuzz.trial"],
                cwd=Path(__file__).parents[2],
                env=os.environ | {f"LEVELSENSE_{key}": each for key, each in settings.items()},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )

    def _family(self):
        with suppress(psutil.Error):
            return [(child := psutil.Process(self._child.pid)), *child.children(recursive=True)]
        return []

    def _usage(self):
        seconds = held = 0
        for each in self._family():
            with suppress(psutil.Error):
                seconds += sum(each.cpu_times()[:4])
                held += each.memory_info().rss
        return seconds, held

    def _kill(self):
        for each in self._family():
            with suppress(psutil.Error):
                each.kill()

    def _stop(self):
        if self._child:
            self._kill()
            self._child.communicate()
        self._child = None
