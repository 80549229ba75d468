"""The SQL of combined boards, whose totals are computed from the totals of other boards."""
