from polytheme.cli import main

main(prog_name="polytheme")
