"""The options that several commands have."""

import click

json_option = click.option("--json", "as_json", is_flag=True, help="As JSON.")
unit_option = click.option("--unit", help="The file's unit: cm, m, or the metres in one unit.")
edits_option = click.option(
    "--allow-edits", is_flag=True, help="Let place edit a live level, or write a new file."
)
profile_option = click.option(
    "--profile",
    type=click.Choice(["full", "slim"]),
    default="full",
    help="slim lists only a few tools, for the smallest models.",
)
