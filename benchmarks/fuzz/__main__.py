"""python -m benchmarks.fuzz TARGET [--seconds 600] [--executions N] [--seed N] [--keep FOLDER]

Exits 1 if an input crashed the target, or passed the cap on time or memory.
"""

import argparse
import os
import secrets
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.fuzz.campaign import Campaign


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("target", choices=["latex", "replies", "notebooks", "archives"])
    parser.add_argument("--seconds", type=float, default=600, help="of wall clock")
    parser.add_argument("--executions", type=int, default=sys.maxsize, help="to stop sooner")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32))
    parser.add_argument("--keep", type=Path, help="where to pickle the inputs that fail")
    options = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    target = import_module(f"benchmarks.fuzz.{options.target}")
    print(f"{options.target}, seed {options.seed}", flush=True)
    campaign = Campaign(target.run, options.keep)
    campaign.fuzz(target.inputs, options.seed, options.seconds, options.executions)
    print(campaign.summary())
    return bool(campaign.faults)


if __name__ == "__main__":
    sys.exit(main())
