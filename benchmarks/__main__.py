"""Runs the benchmarks one after another, each in a process of its own.

Other options go to each benchmark that is named.
"""

import argparse
import subprocess
import sys
from pathlib import Path

NAMES = sorted(file.parent.name for file in Path(__file__).parent.glob("*/__main__.py"))

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(NAMES)}; default: all")
parser.add_argument("--quick", action="store_true", help="small inputs and no peers")
arguments, options = parser.parse_known_args()
if unknown := set(arguments.names) - set(NAMES):
    parser.error(f"there is no benchmark {min(unknown)}")

failed = []
for name in arguments.names or NAMES:
    print(f"\n== {name} ==", flush=True)
    command = [sys.executable, "-m", f"benchmarks.{name}", *["--quick"] * arguments.quick]
    if subprocess.run([*command, *options], check=False).returncode:
        failed.append(name)
sys.exit(f"failed: {', '.join(failed)}" if failed else 0)
