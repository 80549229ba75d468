"""Tells a row that adds up the others from a player's."""

from collections.abc import Sequence

from scores.imports.tables import bad_line
from scores.rules.api.refusals import Refusal
from scores.rules.boards.board_settings import column_letters
from scores.rules.scoring.events import JournalEvent

ENOUGH_ROWS = 3
"""Fewer add up to the next one by chance too often, so only a label gives their sum away."""

_WORDS = """total totals totale totaal totalt sum summe summa suma soma somme grandtotal subtotal gesamt
    insgesamt gesamtergebnis totalgeneral totalgénéral totalgeral razem celkem összesen yhteensä toplam tổng
    jumlah итого всего разом σύνολο المجموع 合計 合计 总计 總計 합계"""
_LABELS = frozenset(_WORDS.split())
_AVERAGES = frozenset(("average", "avg", "mean", "median"))


class SumRows:
    """Sees each row in turn. Its label may be in any language, so the last row is judged by its points."""

    def __init__(self) -> None:
        self._total = self._scoring_rows = 0
        self._labelled_first: tuple[int, int] | None = None
        self._suspect: int | None = None

    def see(self, line: int, entry: JournalEvent, *, is_likely_player: bool) -> None:
        """A row `is_likely_player` if it has a time, an id or a rank, or its player has an earlier row."""
        if entry.user_id.lower() in _AVERAGES and not is_likely_player:
            return  # it may stand on either side of the total, and is no part of it
        is_sum = self._scoring_rows > 0 and entry.points == self._total
        if is_sum and _is_label(entry.user_id):
            raise _refusal(line, "above")
        if not is_likely_player and _has_label(entry.user_id):
            if entry.points and _is_rounded_sum(entry.points, self._total, self._scoring_rows):
                raise _refusal(line, "above")
            self._check_first()  # this row may head the next group
        if entry.points and not self._scoring_rows:
            is_labelled = _is_label if is_likely_player else _has_label
            self._labelled_first = (line, entry.points) if is_labelled(entry.user_id) else None
        is_suspect = is_sum and entry.points and self._scoring_rows >= ENOUGH_ROWS and not is_likely_player
        self._suspect = line if is_suspect else None
        self._total += entry.points
        self._scoring_rows += entry.points != 0

    def see_unreadable(self, line: int, cells: Sequence[object], points: int, *, has_player: bool) -> None:
        """A row of totals seldom has all that an event needs, and that is not what is wrong with it."""
        is_sum = self._scoring_rows > 0 and _is_rounded_sum(points, self._total, self._scoring_rows)
        texts = [cell for cell in cells if isinstance(cell, str) and cell]
        is_labelled = any(map(_has_label, texts)) if is_sum else any(map(_is_label, texts[:1]))
        if is_labelled or (is_sum and self._scoring_rows > 1 and not has_player):
            raise _refusal(line, "above" if self._scoring_rows else "below")

    def end(self) -> None:
        self._check_first()
        if self._suspect:
            raise _refusal(self._suspect, "above")

    def _check_first(self) -> None:
        if self._labelled_first:
            line, points = self._labelled_first
            if _is_rounded_sum(points, self._total - points, self._scoring_rows - 1):
                raise _refusal(line, "below")


def _is_label(user_id: str) -> bool:
    return column_letters(user_id) in _LABELS


def _has_label(user_id: str) -> bool:
    """As in "Season total"."""
    return any(map(_is_label, {user_id, *user_id.split()}))


def _is_rounded_sum(points: int, total: int, rows: int) -> bool:
    """A spreadsheet adds up before it rounds, so each row may be half a unit off."""
    return abs(points - total) <= rows // 2


def _refusal(line: int, where: str) -> Refusal:
    return bad_line(
        line, f"is the total of the rows {where} it. Delete it or, if it is a player's, use --keep-sum-row"
    )
