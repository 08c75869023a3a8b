from polytheme.cli import run

run()
