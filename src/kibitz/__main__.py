from kibitz.cli import main

main(prog_name="kibitz")
