"""Health, readiness and metrics. They need no token, and name no hearing."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from fastapi import APIRouter, Response
from prometheus_client import CONTENT_TYPE_LATEST, Gauge, generate_latest
from pydantic import BaseModel

from cantosteno.devices.states import LinkState
from cantosteno.lexicon.meanings import State
from cantosteno.record.roles import Role
from cantosteno.server import metrics
from cantosteno.server.api.callers import TheCourt

router = APIRouter(tags=["Server"])


class Condition(BaseModel):
    status: str


_UNWELL: dict[int | str, dict[str, Any]] = {503: {"model": Condition}}


@router.get("/healthz", responses=_UNWELL)
async def health(court: TheCourt, response: Response) -> Condition:
    """503 while any hearing's strokes are not being saved."""
    return _condition(response, "" if court.is_saving else "not saving")


@router.get("/readyz", responses=_UNWELL)
async def readiness(court: TheCourt, response: Response) -> Condition:
    """503 unless the server could take on another hearing. One bad hearing does not count."""
    return _condition(response, "low on disk" if court.is_disk_low else "")


@router.get("/metrics", response_class=Response)
async def prometheus_metrics(court: TheCourt) -> Response:
    feeds = [sitting.feed for sitting in court.sittings.values()]
    statuses = [feed.status for feed in feeds]
    writers = Counter(feed.status.writer for feed in feeds if feed.transcript.state == "sitting")
    _set(metrics.WRITERS, ["none", *get_args(LinkState)], writers)
    _set(metrics.HEARINGS, get_args(State), Counter(feed.transcript.state for feed in feeds))
    _set(metrics.VIEWERS, get_args(Role), sum((feed.viewers for feed in feeds), Counter()))
    troubles = {
        "not-saving": sum(not status.saving for status in statuses),
        "not-running": len(court.setbacks),
        "damaged": sum(status.damaged for status in statuses),
        "clock-jumped": sum(status.clock_jumped for status in statuses),
        "stale-dictionary": sum(status.stale_dictionary for status in statuses),
    }
    _set(metrics.TROUBLES, troubles, troubles)
    metrics.FREE_BYTES.set(court.free_bytes)
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


def _condition(response: Response, trouble: str) -> Condition:
    response.status_code = 503 if trouble else 200
    return Condition(status=trouble or "ok")


def _set(gauge: Gauge, labels: Iterable[str], counts: Mapping[Any, int]) -> None:
    for label in labels:
        gauge.labels(label).set(counts.get(label, 0))
