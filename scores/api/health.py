from typing import Any

from rest_framework.request import Request

from scores.api.base import ApiView, Operation
from scores.queries import status
from scores.rules.api import replies
from stores import loop


class Probe(ApiView):
    """Needs no key, and answers every method alike: some load balancers ask with OPTIONS."""

    authentication_classes = permission_classes = throttle_classes = ()

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        loop.require_thread()
        request.method = "GET"


class Alive(Probe):
    @Operation("getHealth", "Monitoring", None, statuses={200: "It is."}, uses_sql=False)
    def get(self) -> replies.Alive:
        """Is it running?"""
        return replies.Alive(status="ok")


class Ready(Probe):
    @Operation(
        "getReadiness", "Monitoring", None, statuses={200: "It can.", 503: "It cannot."}, uses_sql=False
    )
    def get(self) -> replies.Ready:
        """Can it take writes?"""
        is_ready, stores = status.readiness()
        self.status_code = 200 if is_ready else 503
        return replies.Ready(**stores)
