"""Run the command line in the test's own process."""

import csv
import json
from pathlib import Path

from click.testing import CliRunner

from polytheme.cli import main


def run(*arguments, status=0, stdin=None):
    done = CliRunner().invoke(main, list(map(str, arguments)), stdin, catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def read_csv(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def write_csv(path, rows):
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def run_json(*arguments, **settings):
    return json.loads(run(*arguments, "--json", **settings).stdout)
