"""Writing events to a partition's journal, and taking them off it."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from msgspec import Struct, msgpack

from players import profile_cache
from scores.live import busy, scripts
from scores.live.catalog_copy import BANNED, MERGED
from scores.live.read_replies import LivePlace
from scores.live.state import State, decode_state
from scores.rules.boards.board_rules import Partition
from scores.rules.scoring.events import EventFingerprint, JournalEvent
from scores.rules.windows.times import Micros
from stores.redis import IS_CLUSTER


class Outcome(Struct, array_like=True, gc=False):
    kind: Literal["accepted", "known", "merged", "out_of_range", "too_old"]
    in_final_window: bool
    position: int
    """For `too_old`, the time from which events are taken."""
    first_use: EventFingerprint | None = None


class Submitted(Struct, array_like=True, gc=False):
    durable: bool
    backlog: int
    since_persist: Micros
    outcomes: list[int | Outcome]
    """A bare position for the usual outcome: accepted, and in no final window."""
    places: list[tuple[LivePlace | bool, LivePlace | bool]]
    """If asked for: each event's player within the partition, before it and after. None without a rank."""


class JournalRecord(NamedTuple):
    position: int
    needs_recheck: bool
    payload: bytes


class Page(NamedTuple):
    live: State
    records: list[JournalRecord]


_encode = msgpack.Encoder().encode
_decode_reply = msgpack.Decoder(Submitted).decode
decode_event = msgpack.Decoder(JournalEvent).decode


_BESIDE_BOARDS = (
    {}
    if IS_CLUSTER
    else {
        "profiles": profile_cache.BESIDE_BOARDS,
        "busy": busy.BESIDE_BOARDS,
        "bans": BANNED,
        "merged": MERGED,
    }
)


def submit(
    batches: Sequence[tuple[Partition, Sequence[JournalEvent]]],
    *,
    rank: bool,
    only_if_durable: bool,
    continues: bool = False,
    asked: bool = False,
    banned: Collection[str] = (),
    held: Collection[str] = (),
) -> list[Submitted | None]:
    """None for each partition that is out of reach, not ready, full, or not durable when it has to be.

    A journal that had room for the start of a batch also takes what `continues` it. One that has not got its
    recent ids back takes events only if the ledger has been `asked` about them.
    On a cluster, the script cannot see who is `banned`. Events with a `held` digest are not ranked yet.
    """
    options: dict[str, Any] = {"rank": rank, "only_if_durable": only_if_durable, **_BESIDE_BOARDS}
    if continues:
        options["continues"] = True
    if asked:
        options["asked"] = True
    if banned:
        options["banned"] = dict.fromkeys(banned, True)
    if held:
        options["held"] = dict.fromkeys(held, True)
    calls = [scripts.call(partition, list(map(_encode, events)), **options) for partition, events in batches]
    replies = scripts.SUBMIT.try_all(calls)
    return [_decode_reply(reply) if isinstance(reply, bytes) else None for reply in replies]


def read(after: Mapping[Partition, int], limit: int) -> dict[Partition, Page]:
    """Each journal from a position on, as `scripts.run_each` does."""
    questions = {partition: {"after": position, "limit": limit} for partition, position in after.items()}
    return {
        partition: Page(
            decode_state(reply[0]),
            list(map(JournalRecord, reply[1::3], map(b"e".__ne__, reply[2::3]), reply[3::3])),
        )
        for partition, reply in scripts.run_each(scripts.INSPECT, questions).items()
    }


def trim(trims: Mapping[Partition, tuple[State, int, int | None]]) -> None:
    """Each through a position that SQL has committed. Without a token, Redis is not told that it is in step.

    One that fails is trimmed after its next persist.
    """
    scripts.TRIM_JOURNAL.try_all(
        [
            scripts.call(partition, run_id=live.run_id, epoch=live.epoch, position=position, token=token)
            for partition, (live, position, token) in trims.items()
        ]
    )
