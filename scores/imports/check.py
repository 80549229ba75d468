"""Checks a whole file against a board's rules and its ledger, and stages the events that are new."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from players import erased_ids, merges
from scores.imports import cells
from scores.imports.options import Options
from scores.imports.overflow import overflows, with_present_scores
from scores.imports.reader import EventReader, is_anonymous
from scores.imports.repeats import EarlierImports, RepeatedRows
from scores.imports.staging import Line, Staging
from scores.imports.tables import bad_line
from scores.imports.totals import Totals
from scores.ledger import duplicates, history, pruning
from scores.models import Window
from scores.queries.history import unfinished_imports
from scores.rules import limits
from scores.rules.api.refusals import Code, Refusal, invalid
from scores.rules.boards import segments
from scores.rules.boards.board_rules import BoardRules
from scores.rules.scoring.events import EventFingerprint, JournalEvent, too_old, validate_event
from scores.rules.scoring.score_text import units_text
from scores.rules.text.lists import listed
from scores.rules.windows.periods import Span
from scores.rules.windows.times import DAY, END_OF_TIME, Micros, to_datetime
from stores import bulk, clock

SAMPLE_ROWS = 10

_DECIDED_BEFORE = {
    "skip": "These rows were imported before with their repeats skipped, and that stands."
    " To count the skipped rows, import them alone, each with an event_id.",
    "count": "These rows were imported before with their repeats counted, and that stands."
    " To take the repeats back, revoke their events.",
}


class SampleRow(NamedTuple):
    """As staff are shown it."""

    line: int
    user_id: str
    name: str | None
    points: str
    tiebreaks: list[str]
    occurred_at: str | None
    """In the board's zone. None if the row has no time."""
    windows: str
    segment: str
    duplicate: bool


@dataclass
class Report:
    rows: int = 0
    new: int = 0
    """Events."""
    duplicates: int = 0
    """Rows that add nothing."""
    windows: list[str] = field(default_factory=list)
    """Those that get new events."""
    already_published: list[str] = field(default_factory=list)
    """Those of `windows` that had a version before."""
    sample: list[SampleRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What else the person importing should know, in sentences."""
    fingerprint: str = ""
    """The same for the same rows, however they are sorted or saved."""
    repeats: str = ""
    """What is done with rows that equal another file's, if there are any."""
    resumes: bool = False
    """An import of these rows was cut short."""
    number: int | None = None
    """Of the import, once it has stored an event."""
    earliest: Micros = END_OF_TIME
    """When the oldest of the new events occurred."""
    traits: dict[str, Any] = field(default_factory=dict)
    builds_on: set[int] = field(default_factory=set)
    """These two are as in an `ImportRun`."""


def check(board: BoardRules, reader: EventReader, options: Options, staging: Staging) -> Report:
    if reader.window and (board.start_of(reader.window) or 0) > clock.now() + limits.CLOCK_SKEW:
        raise invalid("window", f"{reader.window.id} has not begun yet")
    report, first_rows, fingerprint = Report(), list[Line](), 0
    erased_lines: list[int] = []
    earlier, has_anonymous = EarlierImports(board), False
    totals = Totals(board, reader, reader.window, staging) if options.totals and reader.window else None
    for chunk in _chunks_before_refusal(reader):
        erased = erased_ids.among({entry.user_id for _, entry in chunk})
        erased_lines += [line for line, entry in chunk if entry.user_id in erased]
        kept = [row for row in chunk if row[1].user_id not in erased]
        if not options.keep_similar_ids:
            staging.add_spellings(_spellings(kept))
        into = merges.among({entry.user_id for _, entry in kept})
        for _, entry in kept:  # its event id is still made from the id as written
            entry.user_id = into.get(entry.user_id, entry.user_id)
        _stage_rows(board, reader, kept, staging, totals)
        if totals and reader.window:
            players = {entry.user_id for _, entry in kept}
            report.builds_on |= earlier.that_brought(history.of_players_in(board, reader.window, players))
        report.rows += len(chunk)
        fingerprint += sum(int(entry.digest, 16) for _, entry in chunk)
        has_anonymous = has_anonymous or any(is_anonymous(entry) for _, entry in chunk)
        first_rows += kept[: SAMPLE_ROWS - len(first_rows)]
    if not report.rows:
        raise invalid(
            "file", f"has no {'row with a result' if reader.without_result else 'rows'} below its header"
        )
    _refuse_lookalikes(reader, staging)
    report.rows += reader.without_result
    report.traits = {
        **reader.checksums.sums,
        "window": reader.window and reader.window.id,
        "segment": options.segment,
    }
    left_out = report.traits.get("left_out", 0) if has_anonymous and not totals else 0
    report.fingerprint = earlier.fingerprint(fingerprint, left_out)

    if totals:
        _refuse_first(reader, totals.stage_events())
        report.notes += totals.notes
    else:
        if staging.counts()[0] and not options.again:
            earlier.refuse_other_reading(report.fingerprint, report.traits)
        repeated = RepeatedRows(board, staging, earlier, report.fingerprint, report.rows)
        report.repeats = repeated.decide(options.repeats)
        if report.repeats and options.repeats not in (None, report.repeats):
            report.notes.append(_DECIDED_BEFORE[report.repeats])
        if report.repeats == "count":
            for chunk in bulk.chunks(repeated.as_new_events(), bulk.IN_LIST_SIZE):
                _stage_rows(board, reader, chunk, staging)
        for positions in bulk.chunks(staging.skipped_for(), bulk.IN_LIST_SIZE):
            report.builds_on |= earlier.that_brought(history.at_positions(board, positions))
        if board.scoring.by_time_alone and reader.window:
            report.notes += _check_order(board, reader.window, staging)
    _refuse_first(reader, overflows(board, staging))

    report.new, new_rows = staging.counts()
    report.duplicates = report.rows - reader.without_result - len(erased_lines) - new_rows
    report.windows, report.earliest = staging.window_ids(), staging.earliest()
    report.sample = [_sample_row(board, line, entry, staging) for line, entry in first_rows]
    report.already_published = published_among(board, report.windows)
    report.notes = reader.notes + report.notes
    if erased_lines:
        count, first = len(erased_lines), erased_lines[0]
        report.notes.append(f"Rows left out, as their player was erased: {count:,}, such as line {first}.")
    if report.new > new_rows:
        report.notes.append(
            f"Each player gets the {board.min_events:,} events that they need to rank."
            " To take a total back, revoke its events by the proof_ref that they share."
        )
    if board.retention_days and report.earliest < clock.now() - board.retention_days * DAY:
        report.notes.append(
            f"The board's retention is {board.retention_days:,} days, so the older rows of this file are"
            " pruned soon after their import. Their points stay, but the import can then not be undone,"
            " and no more rows of that age can be imported. To keep them for now, clear the retention."
        )
    report.resumes = unfinished_imports.of_board(board.id).filter(fingerprint=report.fingerprint).exists()
    return report


def published_among(board: BoardRules, window_ids: Sequence[str]) -> list[str]:
    published = Window.objects.filter(board_id=board.id, version__gt=0).values_list("key", flat=True)
    chunks = bulk.chunks(window_ids, bulk.IN_LIST_SIZE)
    return sorted(key for chunk in chunks for key in published.filter(key__in=chunk))


def _spellings(rows: Iterable[Line]) -> Iterator[tuple[str, str, str, int]]:
    for line, entry in rows:
        yield "user_id", cells.look(entry.user_id), entry.user_id, line
        for part in segments.split(entry.segment):
            text = part.removeprefix(segments.TEAMS)
            yield "segment" if text == part else "team", cells.look(text), text, line


def _refuse_lookalikes(reader: EventReader, staging: Staging) -> None:
    if found := staging.first_lookalikes():
        name, first, first_line, second, line = found
        cause = (
            f"{second!a} looks the same as {first!a} on line {first_line}, but would count apart."
            " Spell them alike, or use --keep-similar-ids"
        )
        raise bad_line(line, cause, reader.columns.headings.get(name))


def _check_order(board: BoardRules, window: Span, staging: Staging) -> list[str]:
    """Refuses a row that would replace a first attempt. Returns notes on those that are not the latest."""
    if (line := min(_lines_before_deciding_event(board, window, staging), default=None)) is None:
        return []
    advice = "Give such rows an occurred_at, or use --totals if they are the scores as they should now be"
    if not board.scoring.prefers_later:
        cause = f"has no time, and would replace the first result that its player has in {window.id}"
        raise bad_line(line, f"{cause}. {advice}")
    return [
        f"Rows without a time do not change the score of a player who has a later result or a total in"
        f" {window.id}, as on line {line}. {advice}."
    ]


def _lines_before_deciding_event(board: BoardRules, window: Span, staging: Staging) -> Iterator[int]:
    """Those whose made-up time puts them before the event that gives their player's score now."""
    undated = (row for row in staging.by_user() if row[1].verified and not row[1].time_was_sent)
    for line, entry, present in with_present_scores(board, window, undated):
        scores = map(present.get, (segments.WHOLE_BOARD, *segments.split(entry.segment)))
        if any(score and entry.occurred_at < score.occurred_at for score in scores):
            yield line


def _chunks_before_refusal(reader: EventReader) -> Iterator[list[Line]]:
    """The rows above an unreadable one are checked too, so that the first bad line is the one named."""
    chunk = []
    try:
        for row in reader:
            chunk.append(row)
            if len(chunk) == bulk.IN_LIST_SIZE:
                yield chunk
                chunk = []
    except Refusal:
        yield chunk
        raise
    yield chunk


def _stage_rows(
    board: BoardRules,
    reader: EventReader,
    rows: Sequence[Line],
    staging: Staging,
    totals: Totals | None = None,
) -> None:
    known = {} if totals else duplicates.find({entry.digest for _, entry in rows})
    cutoff = pruning.pruned_before(board)
    for line, entry in rows:
        try:
            if totals:
                totals.take(line, entry)
            elif entry.occurred_at < cutoff:
                raise _too_old(entry, cutoff)
            else:
                _stage(board, line, entry, known.get(entry.digest), reader.window, staging)
        except Refusal as refusal:
            raise reader.at_line(line, refusal) from None


def _too_old(entry: JournalEvent, cutoff: Micros) -> Refusal:
    refusal = too_old(cutoff)
    if entry.time_was_sent:
        return refusal
    cause = f"is missing, and the window's start {refusal.cause}. Give the row a time, or use --totals"
    return Refusal(refusal.code, cause, refusal.field)


def _stage(
    board: BoardRules,
    line: int,
    entry: JournalEvent,
    original: EventFingerprint | None,
    window: Span | None,
    staging: Staging,
) -> None:
    place = "in the ledger"
    if original is None:
        if refusal := validate_event(board, entry):
            raise refusal
        if (earlier := staging.add(line, entry)) is None:
            return
        original, place = EventFingerprint.of(earlier[1]), f"on line {earlier[0]}"
    else:
        staging.add_repeat(line, entry if is_anonymous(entry) else None, original.position)
    if conflict := original.conflict_with(entry):
        raise Refusal(conflict.code, f"{entry.event_id!r} {conflict.cause}, {place}", "event_id")
    if window and not window.start <= original.occurred_at < window.end:
        cause = f"{entry.event_id!r} is taken by an event outside window {window.id}"
        raise Refusal(Code.EVENT_CONFLICT, cause, "event_id")


def _refuse_first(reader: EventReader, refusals: Iterable[tuple[int, Refusal]]) -> None:
    if first := min(refusals, key=itemgetter(0), default=None):
        raise reader.at_line(*first)


def _sample_row(board: BoardRules, line: int, entry: JournalEvent, staging: Staging) -> SampleRow:
    local_time = to_datetime(entry.occurred_at).astimezone(ZoneInfo(board.timezone))
    return SampleRow(
        line,
        entry.user_id,
        entry.name,
        units_text(entry.points, board),
        list(map(units_text, entry.tiebreaks, board.tiebreaks)),
        f"{local_time:%Y-%m-%d %H:%M:%S %Z}" if entry.time_was_sent else None,
        listed(list(entry.window_ids)),
        ", ".join(map(segments.in_words, segments.split(entry.segment))),
        not staging.has_line(line),
    )
