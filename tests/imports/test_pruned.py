"""Imports into a board whose old events were deleted."""

import pytest
from django.core.management import call_command

from scores.models import Event
from scores.rules.api.refusals import Code, Refusal

HEADER = "user_id,points,occurred_at\n"


@pytest.fixture
def pruned(api, load):
    def pruned(**board):
        api.create_board("cup", periods=["monthly", "all_time"], corrections="automatic", **board)
        load(HEADER + "a,5,2024-05-02\nb,3,2024-05-20\n", "cup")
        call_command("prune_ledger", "cup", "--before", "2024-05-10T00:00:00Z")
        assert Event.objects.count() == 1

    return pruned


TOO_OLD = [
    ("a,5,2024-05-02", {}, "lies before 2024-05-10"),
    ("a,9,2024-05-02", {"totals": True}, "lies before 2024-05-10"),
    ("a,5,", {}, "is missing, and the window's start lies before 2024-05-10.* --totals"),
]


def test_a_row_from_before_the_cutoff_is_refused(load, pruned):
    pruned()
    for row, options, cause in TOO_OLD:
        with pytest.raises(Refusal, match=f"line 3, column occurred_at: {cause}") as refused:
            load(f"{HEADER}c,1,2024-05-21\n{row}\n", "cup", window="2024-05", **options)
        assert refused.value.code == Code.TOO_OLD
        assert Event.objects.count() == 1


@pytest.mark.parametrize("operator", ["sum", "best", "latest"])
def test_totals_work_in_a_window_that_reaches_past_the_cutoff(api, load, pruned, operator):
    pruned(operator=operator)
    for window in ("all", "2024-05"):
        reports = [load("user_id,points\na,9\nb,3\nc,1\n", "cup", window=window, totals=True) for _ in "12"]
        assert [report.new for report in reports] == [2, 0]
        assert api.top("cup", window=window) == [(1, "a", 9), (2, "b", 3), (3, "c", 1)]
