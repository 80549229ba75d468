"""Combined boards, against the rankings of their sources, which the audit has compared with the model."""

from collections import Counter, defaultdict

from tests.simulation.clients import WINDOWS

COMBINED_BOARDS = {
    "title": WINDOWS | {"sources": {"boards": ["ladder", "laps", "puzzle"], "points": [9, 6, 4], "best": 2}},
    "overall": WINDOWS
    | {"decimals": 1, "partitions": 2, "sources": {"boards": ["clans", "league", "rating"]}},
}


def audit_combined(clients, slug):
    """A live ranking has every merge, and a version those that were made before it."""

    def scores(board, window):
        return clients.insist("GET", f"/v1/boards/{board}/scores", window=window, limit=1000).expect(200)

    figures, sources = Counter(), COMBINED_BOARDS[slug]["sources"]
    for window in {each for board in sources["boards"] for each in clients.models[board].windows()}:
        page, rankings = scores(slug, window), [scores(board, window)["items"] for board in sources["boards"]]
        found = {row["user_id"]: row["score"] for row in page["items"]}
        stages = range(len(clients.merges) + 1) if page["version"] else [0]
        is_right = any(found == _add_up(sources, rankings, dict(clients.merges[:at])) for at in stages)
        if not is_right:
            print(f"{slug} {window}, version {page['version']}, differs from its sources: {found}")
        figures.update({"combined rankings": 1, "wrong rankings": not is_right})
    return figures


def _add_up(sources, rankings, merged):
    points, results = sources.get("points"), defaultdict(dict)
    for number, rows in enumerate(rankings):
        for row in (row for row in rows if not points or row["rank"] <= len(points)):
            user_id = row["user_id"]
            while user_id in merged:
                user_id = merged[user_id]
            results[user_id].setdefault(number, points[row["rank"] - 1] if points else row["score"])
    return {
        user_id: sum(sorted(theirs.values(), reverse=True)[: sources.get("best")])
        for user_id, theirs in results.items()
    }
