"""Runs a command, and prints its seconds, its peak memory in bytes, its output and its status.

A child's peak memory starts at its parent's, so the parent has to be a small process like this.
"""

import json
import subprocess
import sys
import time

started = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=subprocess.PIPE)
seconds = time.perf_counter() - started
try:
    from resource import RUSAGE_CHILDREN, getrusage

    peak = getrusage(RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
except ImportError:  # Windows
    peak = None
print(json.dumps([seconds, peak, done.stdout.decode(errors="replace"), done.returncode]))
