"""Events that were sent for a merged id. Any that is missed here is caught as it enters the ledger."""

from collections.abc import Sequence

from msgspec.structs import replace

from players import merges
from scores.actions.submit.results import Result
from scores.queries import merged_ids
from scores.rules.scoring.events import user_digest
from stores import lanes, sql
from stores.outages import skipped_in_outage


@lanes.on_thread_if_need_be
@skipped_in_outage
def redirect(results: Sequence[Result]) -> None:
    into = merged_ids.among({result.event.user_id for result in results})
    for result in results if into else ():
        result.event.user_id = into.get(result.event.user_id, result.event.user_id)


def reopen_retries(results: Sequence[Result]) -> None:
    """Leaves to the ledger each conflict that is only between two ids of one player."""
    doubted = []
    for result in results:
        if first_use := result.conflicts_with:
            as_theirs = replace(first_use, user_digest=user_digest(result.event.user_id))
            if not as_theirs.conflict_with(result.event):
                doubted.append((result, first_use.user_digest))
    if doubted:
        with sql.short_timeout():  # in an outage, a 503 is better than a conflict that is none
            ids = merges.all_ids({result.event.user_id for result, _ in doubted})
        for result, digest in doubted:
            if digest in map(user_digest, ids.get(result.event.user_id, {}).values()):
                result.status = result.refusal = None
