"""Runs Lua scripts, each on the node that has its keys."""

import hashlib
import logging
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import msgpack
from redis.exceptions import (
    AskError,
    ClusterDownError,
    MovedError,
    NoScriptError,
    OutOfMemoryError,
    TryAgainError,
)

from stores import loop
from stores.batcher import with_own_answers
from stores.errors import Damaged, MustWait, Unavailable
from stores.redis import (
    ERRORS,
    IS_CLUSTER,
    Command,
    Node,
    exchange_with_each,
    node_of,
    off_the_loop,
    refresh_slots,
)

logger = logging.getLogger(__name__)

PRELUDE = Path(__file__).with_name("prelude.lua")
PIPELINE_CALLS = 64
"""Of several requests. Redis answers none before it has run many, and that must not look like an outage."""
FAULT = "FAULT "
"""Starts the error of a script that failed on its own keys: see prelude.lua."""


class Call(NamedTuple):
    prefix: str
    """Starts the name of every key that the script touches, and holds their hash tag."""
    args: dict[str, Any]
    """The Lua table `args`."""
    extra: Sequence[bytes] = ()
    """ARGV[2] onwards."""


class Script:
    """A Lua file, after the prelude and the libraries that it builds on."""

    def __init__(self, *files: Path, frees_memory: bool = False) -> None:
        # With a shebang Redis refuses a script up front, rather than halfway, when it cannot take writes.
        shebang = "#!lua flags=allow-oom" if frees_memory else "#!lua"
        prelude, *body = (file.read_text("utf-8") for file in (PRELUDE, *files))
        self.source = "\n".join([shebang, prelude, "return guarded(function()", *body, "end)"])
        self.sha = hashlib.sha1(self.source.encode()).hexdigest()
        self.frees_memory = frees_memory

    def run(self, prefix: str, **args: Any) -> Any:
        return self.run_all([Call(prefix, args)])[0]

    def run_all(self, calls: Sequence[Call]) -> list[Any]:
        """One round trip for each node, however many calls there are."""
        replies = self.try_all(calls)
        for reply in replies:
            if isinstance(reply, Unavailable):
                raise reply
        return replies

    def try_all(self, calls: Sequence[Call]) -> list[Any]:
        """With an Unavailable in the place of each call that failed."""
        if calls and loop.is_on_loop():
            # A node of a cluster may hang while the others work.
            needs = frozenset(call.prefix for call in calls) if IS_CLUSTER else None
            return _send_with_others((self, needs), calls)
        return self.try_alone(calls)

    def try_alone(self, calls: Sequence[Call]) -> list[Any]:
        if len(calls) == 1:  # as for most requests, which are spared the sorting by node
            replies = [self._send_one(*calls[0])]
            if not isinstance(replies[0], Exception):
                return replies
        else:
            replies = self._send(calls, with_source=0)
        # One call teaches a node the script, unless it is refused. Many copies could outlast the timeout.
        for with_source in (1, len(calls)):
            again = [at for at, reply in enumerate(replies) if type(reply) in (NoScriptError, MovedError)]
            if not again:
                break
            if MovedError in map(type, replies):
                refresh_slots()
            for index, reply in zip(again, self._send([calls[at] for at in again], with_source), strict=True):
                replies[index] = reply
        return [
            _failure(call, reply) if isinstance(reply, Exception) else reply
            for call, reply in zip(calls, replies, strict=True)
        ]

    def _send_one(self, prefix: str, args: dict[str, Any], extra: Sequence[bytes]) -> Any:
        try:
            node = self._node_for(prefix)
        except Unavailable as outage:
            return outage
        try:
            return node.exchange([("EVALSHA", self.sha, *_keys(prefix), msgpack.encode(args), *extra)])[0]
        except ERRORS as error:
            return node.fail(error)

    def _send(self, calls: Sequence[Call], with_source: int) -> list[Any]:
        """So many of each node's calls carry the script itself, and the others only its hash."""
        replies: list[Any] = [None] * len(calls)
        places: dict[Node, list[int]] = defaultdict(list)
        commands: dict[Node, list[Command]] = defaultdict(list)
        for index, (prefix, args, extra) in enumerate(calls):
            try:
                node = self._node_for(prefix)
            except Unavailable as outage:
                replies[index] = outage
                continue
            verb = ("EVAL", self.source) if len(places[node]) < with_source else ("EVALSHA", self.sha)
            places[node].append(index)
            commands[node].append((*verb, *_keys(prefix), msgpack.encode(args), *extra))
        for node, answers in exchange_with_each(commands).items():
            for turn, index in enumerate(places[node]):
                replies[index] = answers if isinstance(answers, Unavailable) else answers[turn]
        return replies

    def _node_for(self, prefix: str) -> Node:
        node = node_of(prefix)
        if node.breaker.is_open and not (
            self.frees_memory and isinstance(node.breaker.cause, OutOfMemoryError)
        ):
            raise node.breaker.refusal()
        return node


def _send_together(key: tuple[Script, object], orders: list[Sequence[Call]]) -> list[list[Any]]:
    """The calls of the requests that wait on the loop, in one pipeline."""
    send = partial(key[0].try_alone, list(chain.from_iterable(orders)))
    replies = iter(off_the_loop(send) if IS_CLUSTER else send())  # where finding a key's node can block
    return [list(islice(replies, len(calls))) for calls in orders]


_send_with_others = with_own_answers(_send_together, PIPELINE_CALLS, weigh=len)


def _keys(prefix: str) -> tuple[Any, ...]:
    # A cluster refuses a command on two missing keys while their slot moves, which is exactly when a
    # script would see half of its data.
    return (2, prefix, f"{prefix}absent") if IS_CLUSTER else (1, prefix)


def _failure(call: Call, error: Exception) -> Unavailable:
    """Only an error that any other call would meet too counts against the node."""
    if isinstance(error, Unavailable):
        return error
    if isinstance(error, AskError | TryAgainError | ClusterDownError):
        return MustWait("The Redis cluster is moving this data.")
    if str(error).startswith(FAULT):
        logger.error("A script failed on the Redis keys %s*: %s", call.prefix, str(error).removeprefix(FAULT))
        return Damaged("Some data in Redis is damaged, and is being rebuilt.")
    try:
        return node_of(call.prefix).fail(error)
    except Unavailable as outage:
        return outage
