"""What tokens, `compare` and announcing leaders cost, and how long the page's search takes."""

import statistics
import time

from tests.benchmarks.stack import month_start, running_stack
from tests.support.api import eventually

TOKENS = 800
"""As many as fit in one argument of wrk. Each stays within the default limit."""
BOARDS = {"plain": {}, "announcing": {"announce_leaders": 10}}
SEARCHES = 9


def run(players, seconds, rounds, idle_boards):
    with running_stack(boards=BOARDS) as stack:
        stack.add_players(players)
        _publish_last_month(stack)
        stack.rebuild_from_nothing(["main", *BOARDS])
        stack.wait_until_idle()
        _ratios(stack, seconds, rounds)
        _search(stack)
        _idle(stack, idle_boards, seconds)


def _publish_last_month(stack):
    api, start = stack.service.api, month_start(1)
    api.patch("/v1/boards/main", {"publishing": "review"}).expect(200)
    first_day = time.strftime("%Y-%m-%dT00:00:00Z", time.gmtime(start / 1e6))
    api.submit("player-" + "1".zfill(17), 0, occurred_at=first_day).expect(201)
    stack.drain()
    stack.add_more_events(stack.players, "seq", first=1, start=start, points="CRC32(-seq) % 100000")
    stack.wait_until_folded()
    api.post("/v1/boards/main/windows/previous/publish", {}).expect(202)
    eventually(lambda: api.get("/v1/boards/main/windows/previous").json["version"], timeout=3600)


def _ratios(stack, seconds, rounds):
    api = stack.service.api

    def tokens(of):
        made = (api.post("/v1/player-tokens", {"user_id": f"{of}-{n}"}) for n in range(TOKENS))
        return {"bearers": [reply.expect(201)["token"] for reply in made]}

    print("| Load | Per second | Without | Ratio |\n|---|--:|--:|--:|")
    for title, with_it, without in [
        ("One player's rank, with a token", ("rank", tokens("rank")), ("rank", {})),
        ("Top 10, with a token", ("top", tokens("top")), ("top", {})),
        ("Top 10, with `compare`", ("top_compared", {}), ("top", {})),
        ("Any 10 rows, with `compare`", ("page_compared", {}), ("page", {})),
        ("One write, announcing leaders", ("write", {"board": "announcing"}), ("write", {"board": "plain"})),
    ]:
        pairs = [[_rate(stack, seconds, *load) for load in (with_it, without)] for _ in range(rounds)]
        rate, plain = map(statistics.median, zip(*pairs, strict=True))
        ratio = statistics.median(one / other for one, other in pairs)
        print(f"| {title} | {rate:,.0f} | {plain:,.0f} | {ratio:.2f} |", flush=True)
    assert stack.count("SELECT COUNT(*) FROM scores_change WHERE type = 'leaders.changed'") > rounds


def _rate(stack, seconds, load, options):
    rate = stack.load(load, seconds, **options).rate
    if "board" in options:
        stack.drain(options["board"])
        stack.wait_until_folded()
    return rate


def _search(stack):
    api, last = stack.service.api, stack.players
    api.patch("/v1/boards/main", {"public": True}).expect(200)
    visitor = api.with_key(None)
    eventually(lambda: all(visitor.get("/boards/main").status == 200 for _ in range(10)))
    print("\n| The page | Median ms | Slowest |\n|---|--:|--:|")
    for title, query, expected in [
        ("The first 25 rows, with arrows", {}, "since last time"),
        ("A player among their neighbours", {"player": f"player-{last:017}"}, "aria-current"),
        ("A search for a whole name", {"q": f"Player {last}"}, f"<bdi>Player {last}<"),
        ("A search for a start that everyone shares", {"q": "p"}, "Not there?"),
        ("A search that finds nobody", {"q": "nobody"}, "Nothing was found"),
        ("A search of a published window", {"q": f"Player {last}", "window": "previous"}, "Not there?"),
    ]:
        took = []
        for _ in range(SEARCHES):
            began = time.perf_counter()
            assert expected in visitor.get("/boards/main", **query).text, title
            took.append(1000 * (time.perf_counter() - began))
        print(f"| {title} | {statistics.median(took):.0f} | {max(took):.0f} |", flush=True)


def _idle(stack, boards, seconds):
    api, slugs = stack.service.api, [f"idle-{number}" for number in range(boards)]
    for slug in slugs:
        api.create_board(slug)
        api.submit("mary", 1, slug).expect(201)
    print(f"\n| {boards:,} idle boards | SQL statements a second | Rows read | Redis commands |")
    print("|---|--:|--:|--:|")
    for title, leaders in (("Plain", 0), ("Announcing leaders", 10)):
        for slug in slugs if leaders else ():
            api.patch(f"/v1/boards/{slug}", {"announce_leaders": leaders}).expect(200)
        stack.drain(slugs[-1])
        stack.wait_until_folded()
        eventually(lambda: not stack.count("SELECT COUNT(*) FROM scores_leadercheck"), timeout=60)
        time.sleep(2)
        before = _work_done(stack)
        time.sleep(2 * seconds)
        rates = [(now - then) / (2 * seconds) for then, now in zip(before, _work_done(stack), strict=True)]
        print(f"| {title} | {' | '.join(f'{rate:,.0f}' for rate in rates)} |", flush=True)


def _work_done(stack):
    status = dict(stack.mariadb.query("SHOW GLOBAL STATUS"))
    rows = sum(int(count) for name, count in status.items() if name.startswith("Handler_read"))
    return int(status["Questions"]), rows, stack.redis.client.info()["total_commands_processed"]
