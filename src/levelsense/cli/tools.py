"""A command for each tool, made from its signature. The tool is imported only when it is run."""

import gc
from importlib import import_module

import click

from levelsense.cli.options import edits_option, json_option, unit_option
from levelsense.cli.progress import showing_progress
from levelsense.errors import json_line
from levelsense.tools.signatures import Signature, read_signatures


def tool_commands() -> list[click.Command]:
    return [_command(signature) for signature in read_signatures()]


class _ToolCommand(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Unknown options are let through, so that -3,4,5 can be a place; this catches the others.
        valid = [name for each in self.params for name in each.opts if name.startswith("--")]
        for word in args[: args.index("--") if "--" in args else None]:
            name = word.partition("=")[0]
            if name.startswith("--") and name not in [*valid, "--help"]:
                from levelsense.tools.arguments import unknown_argument

                raise unknown_argument(self.name or "", name, valid)
        # A switch needs no value, and must not take the next name for one.
        switches = [each.opts[0] for each in self.params if each.metavar == "[BOOLEAN]"]
        words = [
            f"{word}=true" if word in switches and after.lower() not in ("true", "false") else word
            for word, after in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, words)


def _command(signature: Signature) -> click.Command:
    def run(
        level: str,
        unit: str | None,
        as_json: bool,
        allow_edits: bool = False,
        **arguments: str | None,
    ) -> int:
        # Imports and readers make many objects and few cycles, and the process soon ends.
        gc.set_threshold(100_000)
        from levelsense.level.mirror import Mirror

        tool = getattr(import_module(f"levelsense.tools.{signature.name}"), signature.name)
        with showing_progress():
            reply = tool.call(Mirror(level, unit, allow_edits=allow_edits), arguments)
        click.echo(json_line(reply.data()) if as_json else reply.text())
        return int(reply.failed)

    parameters: list[click.Parameter] = [click.Argument(["level"])]
    for each in signature.parameters:
        flag, metavar = f"--{each.name.replace('_', '-')}", each.type.upper()
        metavar = f"[{metavar}]" if each.type == "boolean" else metavar
        parameters.append(
            click.Argument([each.name], required=each.is_required)
            if each.is_positional
            else click.Option([flag], help=each.help, metavar=metavar)
        )
    command = _ToolCommand(
        signature.name.replace("_", "-"),
        params=parameters,
        callback=run,
        help=signature.description,
        context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
    )
    return json_option(unit_option(edits_option(command) if signature.edits else command))
