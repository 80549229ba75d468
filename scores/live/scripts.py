from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from players.profile_cache import LIBRARY as PROFILES
from scores.rules.boards.board_rules import Partition
from stores.errors import Rebuilding, Unavailable
from stores.lua import Call, Script

LUA = Path(__file__).with_name("lua")
PARTITION, SCORING, BUSY_LIST = (LUA / f"lib/{name}.lua" for name in ("partition", "scoring", "busy"))
RANKING = (PARTITION, SCORING, LUA / "lib/ranking.lua")
READING = (*RANKING, PROFILES, LUA / "lib/reading.lua")
LOOKING_UP = (*READING, LUA / "lib/looking_up.lua")
MEMBERSHIPS = LUA / "lib/memberships.lua"
BANS = LUA / "lib/bans.lua"
WRITING = (*RANKING, MEMBERSHIPS, LUA / "lib/teams.lua", LUA / "lib/writing.lua")

SLICE = Script(*READING, LUA / "read/slice.lua")
TEAM_SLICE = Script(*READING, LUA / "read/team_sizes.lua", LUA / "read/slice.lua")
LOOKUP = Script(*LOOKING_UP, LUA / "read/lookup.lua")
CACHED_GROUPS = Script(*LOOKING_UP, LUA / "read/cached_groups.lua")
HISTOGRAM = Script(*READING, LUA / "read/histogram.lua")
SAMPLE = Script(*READING, LUA / "read/sample.lua")
SEGMENTS = Script(*READING, LUA / "read/segments.lua")
ALL_SCORES = Script(*RANKING, LUA / "read/all_scores.lua")
RANKING_SIZES = Script(PARTITION, LUA / "read/ranking_sizes.lua")
READ_MEMBERSHIPS = Script(PARTITION, MEMBERSHIPS, LUA / "read/memberships.lua")
PUBLISHED_WINDOWS = Script(PARTITION, LUA / "read/published_windows.lua")
INSPECT = Script(PARTITION, LUA / "read/inspect.lua", frees_memory=True)
READ_BANS = Script(BANS, LUA / "read/bans.lua", frees_memory=True)
READ_CATALOG = Script(LUA / "read/catalog.lua", frees_memory=True)

SUBMIT = Script(*WRITING, PROFILES, BUSY_LIST, BANS, LUA / "write/submit.lua")
REPAIR = Script(*WRITING, LUA / "write/repair.lua")
SCAN_FOR_FAULTS = Script(*WRITING, LUA / "write/scan_for_faults.lua")
LOAD_SCORES = Script(PARTITION, LUA / "write/load_scores.lua")
CHECK_TEAMS = Script(*WRITING, LUA / "write/check_teams.lua")
CACHE_GROUPS = Script(PARTITION, PROFILES, LUA / "write/cache_groups.lua")
RECENT_IDS = Script(PARTITION, LUA / "write/recent_ids.lua")
TRIM_JOURNAL = Script(PARTITION, LUA / "write/trim_journal.lua", frees_memory=True)
BUSY = Script(BUSY_LIST, LUA / "write/busy.lua", frees_memory=True)
WRITE_CATALOG = Script(LUA / "write/catalog.lua")
COUNT_READ = Script(LUA / "write/count_read.lua")

BEGIN_REBUILD = Script(PARTITION, LUA / "lifecycle/begin_rebuild.lua")
MARK_READY = Script(PARTITION, LUA / "lifecycle/mark_ready.lua")
IDS_RESTORED = Script(PARTITION, LUA / "lifecycle/ids_restored.lua")
MARK_NOT_READY = Script(PARTITION, LUA / "lifecycle/mark_not_ready.lua", frees_memory=True)
REFUSE_EVENTS_BEFORE = Script(PARTITION, LUA / "lifecycle/refuse_events_before.lua", frees_memory=True)
HOLD_READS = Script(PARTITION, LUA / "lifecycle/hold_reads.lua", frees_memory=True)
FREE_WINDOWS = Script(PARTITION, LUA / "lifecycle/free_windows.lua", frees_memory=True)
FREE_OPEN_RANKINGS = Script(PARTITION, LUA / "lifecycle/free_open_rankings.lua", frees_memory=True)
CLEAR_DAMAGE = Script(PARTITION, LUA / "lifecycle/clear_damage.lua", frees_memory=True)
DROP_PARTITION = Script(PARTITION, LUA / "lifecycle/drop_partition.lua", frees_memory=True)


class NotReady(Rebuilding):
    """Redis answers, but what it holds for this partition cannot be trusted."""

    def __init__(self, partition: Partition) -> None:
        super().__init__(f"The live ranking of {partition.board.slug} is being checked against the ledger.")


def prefix(partition: Partition) -> str:
    return f"lb:{{{partition.tag}}}:"


def call(partition: Partition, extra: Sequence[bytes] = (), **args: Any) -> Call:
    board = partition.board
    args["operator"], args["ties"], args["sign"] = board.scoring[1:], board.ties, board.sign
    if board.keeps_details:
        shows_metadata = board.row_metadata is not None
        args["details"] = {
            "signs": board.tiebreak_signs,
            "min_events": board.min_events,
            "metadata": shows_metadata,
            "moves": board.moves_players,
        }
    if board.has_open_segments:
        args["open"] = True
    return Call(prefix(partition), args, extra)


def run(script: Script, partition: Partition, **args: Any) -> Any:
    """For scripts that answer nil when they refuse."""
    (reply,) = script.run_all([call(partition, **args)])
    if reply is None:
        raise NotReady(partition)
    return reply


def run_each(script: Script, questions: Mapping[Partition, dict[str, Any]]) -> dict[Partition, Any]:
    """Leaves out those that refuse or fail, so that one board or node stops no other. Raises if all do."""
    replies = script.try_all([call(partition, **args) for partition, args in questions.items()])
    answered = {
        partition: reply
        for partition, reply in zip(questions, replies, strict=True)
        if not (reply is None or isinstance(reply, Unavailable))
    }
    if questions and not answered:
        raise replies[0] or NotReady(next(iter(questions)))
    return answered


def run_until_done(script: Script, questions: Mapping[Partition, dict[str, Any]]) -> list[Partition]:
    """As `run_each`, for a script that works in steps, and answers 0 until the last."""
    done = []
    while questions:
        replies = run_each(script, questions)
        done += [partition for partition, reply in replies.items() if reply]
        questions = {partition: questions[partition] for partition, reply in replies.items() if not reply}
    return done
