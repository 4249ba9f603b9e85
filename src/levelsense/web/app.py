"""Every route of the server, behind its guard."""

import re
from collections.abc import Callable
from pathlib import Path

from anyio import CapacityLimiter
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from levelsense import progress
from levelsense.server.app import create_server
from levelsense.server.remote import CAPTURE_NAME
from levelsense.store import cache
from levelsense.usage.recorder import Recorder
from levelsense.web import api, atlas, plans, state, verdicts, views, writings
from levelsense.web.guard import PAGE, STATIC, Door, Guard, refusal
from levelsense.web.studio import Studio

# Windows' registry may call a script text/plain, and no browser runs that as a module.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_NO_PERSON = (
    "only a person can do that; start levelsense serve at an interactive "
    "terminal, and open the link that it prints"
)


def create_app(studio: Studio, door: Door) -> ASGIApp:
    async def status(request: Request) -> Response:
        stage = studio.page.told(progress.current())
        return JSONResponse({"stage": stage, "is_person": door.is_person(request.headers)})

    recorder = Recorder("http", studio.mirror.label)
    # The guard checks Host and Origin, for this as for the rest.
    sessions = StreamableHTTPSessionManager(
        create_server(studio.mirror, studio.agent, studio.profile, recorder), stateless=True
    )
    routes = [
        Route("/", _file(PAGE, "text/html")),
        *(
            Route(f"/static/{each.name}", _file(each, _TYPES[each.suffix]))
            for each in STATIC.iterdir()
            if each.suffix in _TYPES
        ),
        Route("/mcp", StreamableHTTPASGIApp(sessions)),
        Route("/captures/{name}", _capture),
        Route("/api/status", status, methods=["POST"]),
        *_api(studio, door),
    ]
    return Guard(Starlette(routes=routes, lifespan=lambda _: sessions.run()), door)


def _api(studio: Studio, door: Door) -> list[Route]:
    """Slow questions have threads of their own, so that they hold up no frame."""

    def unless_a_person(request: Request) -> str | None:
        return None if door.is_person(request.headers) else _NO_PERSON

    quick, slow = CapacityLimiter(4), CapacityLimiter(8)
    questions: list[api.Handler] = [
        *(state.state, state.call, views.aim, views.send, verdicts.verdicts),
        *(plans.plan, plans.rooms, plans.indoors, plans.stand, atlas.viewpoints),
        *(writings.notes, writings.assets, writings.describe, writings.thing),
    ]
    return [
        api.route(studio, views.frame, quick),
        api.route(studio, views.pick, quick),
        *(api.route(studio, each, slow) for each in questions),
        api.route(studio, atlas.locate, slow, most_bytes=atlas.MOST_UPLOAD_BYTES),
        api.route(studio, state.call_as_person, slow, objection=unless_a_person),
        api.route(studio, verdicts.override, slow, objection=unless_a_person),
    ]


def _file(path: Path, media_type: str) -> Callable[[Request], Response]:
    return lambda _: FileResponse(path, media_type=media_type)


def _capture(request: Request) -> Response:
    name = request.path_params["name"]
    if re.fullmatch(CAPTURE_NAME, name) and (file := cache.folder("captures") / name).is_file():
        return FileResponse(file, media_type="image/png")
    return refusal(404, "there is no such picture; take it again")
