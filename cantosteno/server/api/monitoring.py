"""Health, readiness and metrics. They need no token, and name no hearing."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest
from pydantic import BaseModel

from cantosteno.lexicon.meanings import State
from cantosteno.record.roles import Role
from cantosteno.server import metrics
from cantosteno.server.api.shared.callers import Registry
from cantosteno.writers import LinkState

router = APIRouter(tags=["Server"])


class Condition(BaseModel):
    status: str


_UNWELL: dict[int | str, dict[str, Any]] = {503: {"model": Condition}}


@router.get("/healthz", responses=_UNWELL)
async def health(registry: Registry, response: Response) -> Condition:
    """503 while any hearing's strokes are not being saved."""
    return _condition(response, "" if registry.is_saving else "not saving")


@router.get("/readyz", responses=_UNWELL)
async def readiness(registry: Registry, response: Response) -> Condition:
    """503 unless the server could take on another hearing. One bad hearing does not count."""
    return _condition(response, "low on disk" if registry.is_disk_low else "")


@router.get("/metrics", response_class=Response)
async def prometheus_metrics(registry: Registry) -> Response:
    hearings = list(registry.open_hearings.values())
    statuses, states = [live.health for live in hearings], [live.summary.state for live in hearings]
    writers = Counter(live.health.writer for live in hearings if live.summary.state == "sitting")
    _set(metrics.WRITERS, ["none", *get_args(LinkState)], writers)
    _set(metrics.HEARINGS, get_args(State), Counter(states))
    _set(metrics.VIEWERS, get_args(Role), sum((live.viewers for live in hearings), Counter()))
    troubles = {
        "not-saving": sum(not status.saving for status in statuses),
        "not-running": len(registry.open_failures),
        "damaged": sum(status.damaged for status in statuses),
        "clock-jumped": sum(status.clock_jumped for status in statuses),
        "stale-dictionary": sum(status.stale_dictionary for status in statuses),
    }
    _set(metrics.TROUBLES, troubles, troubles)
    metrics.FREE_BYTES.set(registry.config.free_bytes())
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def _condition(response: Response, trouble: str) -> Condition:
    response.status_code = 503 if trouble else 200
    return Condition(status=trouble or "ok")


def _set(gauge: Gauge, labels: Iterable[str], counts: Mapping[Any, int]) -> None:
    for label in labels:
        gauge.labels(label).set(counts.get(label, 0))
