"""Finds sums that are out of range, which hold back their window's next version."""

import time

from django.db.models import F, Q, QuerySet

from scores.ledger import damage, folding
from scores.ledger.combining.versions import rows_to_publish
from scores.models import LargeSums, Window
from scores.rules.scoring.tally import Tally
from scores.rules.windows.times import SECOND
from stores import clock

HOLDS_BACK = Q(large_sums__beyond__isnull=False, requested_revision=None)
"""A condition on windows. One that is asked for is computed anyway, since it may just have been mended."""
SHORTEST_REST, REST_FACTOR = 3 * SECOND, 50


def due() -> QuerySet[LargeSums]:
    changed = LargeSums.objects.exclude(checked_revision=F("window__revision"))
    return changed.filter(
        rest_until__lte=clock.now(), window__board__deleted_at=None, window__board__damage=None
    )


def check_due_windows(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    for window_pk, board_pk in due().order_by("rest_until").values_list("pk", "window__board"):
        if damage.rules_of([board_pk]):
            check(window_pk)
        if time.monotonic() > deadline:
            return


def check(window_pk: int) -> None:
    window = Window.objects.select_related("board").get(pk=window_pk)
    folding.fold_tail()
    began, tally = clock.now(), Tally(window.board.rules)
    with rows_to_publish(window) as chunks:
        for chunk in chunks:
            tally.add(chunk)
    tally.end_segment()
    now = clock.now()
    found = {
        "checked_revision": window.revision,
        "rest_until": now + max(SHORTEST_REST, REST_FACTOR * (now - began)),
        "beyond": tally.beyond or None,
    }
    LargeSums.objects.update_or_create(window=window, defaults=found)
