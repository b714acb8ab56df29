"""The command line of a benchmark that has several parts, each printing a table."""

import argparse
from pathlib import Path


class Parts(argparse.ArgumentParser):
    def __init__(self, description, runs, *parts):
        super().__init__(description=description)
        self._parts = {part.__name__: part for part in parts}
        self.add_argument("data", type=Path)
        self.add_argument("parts", nargs="*", metavar="PART", help=", ".join(self._parts))
        self.add_argument("--preset", choices=("standard", "fast"), default="standard")
        self.add_argument("--draws", type=int, default=5, help="for each prompt")
        self.add_argument("--on", choices=("test", "dev"), default="test", help="choose on dev")
        self.add_argument("--runs", type=Path, default=Path(runs))

    def run(self):
        arguments = self.parse_args()
        for name in arguments.parts or self._parts:
            self._parts[name](arguments)
            print(flush=True)
