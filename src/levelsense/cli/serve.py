"""`levelsense serve`: the page, and MCP over HTTP."""

import re
import secrets
import socket
import sys

import click

from levelsense.cli.options import edits_option, profile_option, unit_option
from levelsense.cli.progress import showing_progress
from levelsense.errors import ArgumentError

_STRONG = 16  # characters


@click.command()
@click.argument("level")
@click.option("--host", default="127.0.0.1", help="The address to listen on. Default: 127.0.0.1.")
@click.option("--port", default=8765, type=click.IntRange(0, 65535), help="Default: 8765. 0: any.")
@click.option(
    "--token",
    envvar="LEVELSENSE_TOKEN",
    help="A secret that every caller must give; needed off loopback. Or set LEVELSENSE_TOKEN.",
)
@click.option("--allow-host", multiple=True, metavar="NAME", help="Another name of this server.")
@unit_option
@edits_option
@profile_option
def serve(
    level: str,
    host: str,
    port: int,
    token: str | None,
    allow_host: tuple[str, ...],
    unit: str | None,
    allow_edits: bool,
    profile: str,
) -> None:
    """Serve the web page, and the tools over MCP at /mcp."""
    from levelsense.level.mirror import Mirror
    from levelsense.web.guard import Door, is_loopback
    from levelsense.web.listening import listen, url_of

    is_local = is_loopback(host.lower())
    if token is None and (allow_host or not is_local):
        raise ArgumentError(
            f"others could reach {allow_host[0] if is_local else host!r}, so it needs a token; "
            f"set LEVELSENSE_TOKEN or give --token, with a secret like {secrets.token_urlsafe(18)}"
        )
    if token is not None and not re.fullmatch(r"[!-~]{1,500}", token):
        raise ArgumentError("a token is 1 to 500 ASCII letters, digits or signs, with no spaces")
    names = [*allow_host, *([] if is_local else [host, socket.gethostname()])]
    # As for `levelsense override`, a terminal is what tells a person from an agent.
    key = secrets.token_urlsafe(18) if sys.stdin.isatty() and sys.stdout.isatty() else None
    door = Door(token, key, frozenset(each.lower() for each in names))
    with listen(host, port) as listener:
        mirror = Mirror(level, unit, allow_edits=allow_edits)
        with showing_progress():
            mirror.revision()
        # These load numba, which bad input should not wait for.
        from levelsense.server.profiles import PROFILES
        from levelsense.server.warming import warm_up
        from levelsense.web.serving import http_server
        from levelsense.web.studio import Studio

        warm_up()
        url = url_of(listener, next(iter(allow_host), None))
        click.echo(f"page: {url}/{f'#key={key}' if key else ''}\nMCP:  {url}/mcp")
        if token is None:
            click.echo("Any user of this machine can connect; --token prevents that.", err=True)
        elif len(token) < _STRONG:
            click.echo(f"A token under {_STRONG} characters can be guessed.", err=True)
        http_server(Studio(mirror, url, level, PROFILES[profile]), door).run([listener])
