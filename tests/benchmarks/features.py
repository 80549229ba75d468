"""How long each kind of request takes through each way in, on a small board and on a large one."""

import random
import time
import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from statistics import median

from tests.benchmarks.stack import running_stack
from tests.support.api import Api, eventually
from tests.support.staff import log_in

SMALL, EVENTS_EACH, READS = 1_000, 3, 5
LAPS = {
    "operator": "best",
    "order": "asc",
    "ties": "first",
    "decimals": 3,
    "periods": ["weekly", "all_time"],
    "segments": ["car:*"],
    "public": True,
}


def run(players):
    sizes, times = sorted({SMALL, players}), defaultdict(list)
    for size in sizes:
        with running_stack() as stack:
            for what, seconds in Studio(stack, size).everything():
                times[what].append(seconds)
            for slug in ("laps", "title"):
                stack.service.manage("verify_board", slug, timeout=3600)
    print(
        f"| Milliseconds | {' | '.join(f'{size:,} players' for size in sizes)} |\n|---|{'--:|' * len(sizes)}"
    )
    for what, found in times.items():
        print(f"| {what} | {' | '.join(f'{1000 * seconds:,.0f}' for seconds in found)} |")


def once(work, *args, **options):
    began = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - began


class Studio:
    """Random ids, names in several scripts, and laps of this week and the last."""

    def __init__(self, stack, size):
        self.stack, self.dice, self.manage = stack, random.Random(size), stack.service.manage
        self.api = Api(stack.service.api.key, stack.service.url, timeout=600)
        self.browser = log_in(self.api.url, "admin", stack.service.printed("Password"))
        self.ids = [str(uuid.UUID(int=self.dice.getrandbits(128))) for _ in range(size)]
        self.file = stack.service.folder / "laps.csv"

    def everything(self):
        self.api.create_board("laps", **LAPS)
        self.write_laps()
        yield "Command: import", once(self.manage, "import_scores", "laps", self.file, timeout=3600)
        self.settle()
        yield "API: make a combined board, until it is whole", once(self.combine)
        self.settle()
        yield from self.reads()
        yield from self.changes()

    def write_laps(self):
        now, dice = datetime.now(UTC), self.dice
        with self.file.open("w", encoding="utf-8") as file:
            file.write("user_id,name,points,segment,occurred_at\n")
            for number, user_id in enumerate(self.ids):
                name = f"{dice.choice(['Zoë', 'kai', 'Мария', '李'])} {number}"
                for lap in range(EVENTS_EACH):
                    at = now - timedelta(days=7 * (lap == 0), seconds=1)
                    file.write(
                        f"{user_id},{name},{dice.uniform(80, 100):.3f},car:{dice.randrange(20)},{at}\n"
                    )

    def settle(self):
        self.stack.wait_until_folded()
        eventually(lambda: not self.stack.count("SELECT COUNT(*) FROM scores_repairmark"), timeout=3600)
        eventually(lambda: self.api.get("/v1/boards/laps/scores").status == 200, timeout=3600)

    def combine(self):
        sources = {"boards": ["laps"], "family": "car", "best": 2}
        self.api.create_board(
            "title",
            operator="best",
            order="asc",
            decimals=3,
            periods=["all_time"],
            public=True,
            sources=sources,
        )
        eventually(lambda: self.api.get("/v1/boards/title/scores").json.get("total") == len(self.ids), 3600)

    def reads(self):
        token = self.api.post("/v1/player-tokens", {"user_id": self.ids[0]}).expect(201)["token"]
        laps, title = (
            self.stack.count(f"SELECT id FROM scores_board WHERE slug = '{slug}'")
            for slug in ("laps", "title")
        )
        in_api = {
            "neighbours with `compare`": "/v1/boards/laps/scores/{id}?around=4&compare=previous",
            "a combined score with its results": "/v1/boards/title/scores/{id}?results=true",
            "a player's ranks": "/v1/ranks/{id}",
            "a player's data": "/v1/player-data/{id}",
        }
        pages = {
            "Public page: a player": "/boards/laps?player={id}",
            "Public page: search": "/boards/laps?q=zoe+1",
            "Public page: a combined board's player": "/boards/title?player={id}",
            "Console: Overview": "/admin/",
            "Console: a ranking": f"/admin/scores/board/{laps}/ranking/?q={{id}}",
            "Console: a combined ranking": f"/admin/scores/board/{title}/ranking/",
            "Console: a combined board's settings": f"/admin/scores/board/{title}/change/",
            "Console: a player": "/admin/players/player/{pk}/change/",
            "Console: the preview of a merge": "/admin/players/player/{pk}/merge/?into={id}",
            "Console: the form of a bulk correction": f"/admin/scores/board/{laps}/correct/",
        }
        for what, path in in_api.items():
            yield f"API: {what}", self.usually(lambda path: self.api.get(path).expect(200), path)
        as_player = self.api.with_key(token)
        yield (
            "API: a rank with a token",
            self.usually(lambda path: as_player.get(path).expect(200), "/v1/boards/laps/scores/{id}"),
        )
        for what, path in pages.items():
            yield (
                what,
                self.usually(lambda path: self.browser.get(self.api.url + path).raise_for_status(), path),
            )

    def usually(self, read, path):
        players = (self.dice.randrange(len(self.ids)) for _ in range(READS))
        first = self.stack.count("SELECT MIN(id) FROM players_player")
        return median(once(read, path.format(id=self.ids[at], pk=first + at // 2)) for at in players)

    def changes(self):
        api, laps, (guest, account, cheat, leaver) = self.api, "/v1/boards/laps", self.ids[:4]
        yield (
            "API: merge",
            once(lambda: api.post(f"/v1/players/{guest}/merge", {"into": account}).expect(200)),
        )
        yield "API: ban", once(lambda: api.patch(f"/v1/players/{cheat}", {"banned": True}).expect(200))
        yield "API: erase", once(lambda: api.delete(f"/v1/players/{leaver}").expect(204))
        yield (
            "API: the preview of a version",
            once(lambda: api.get(f"{laps}/windows/previous/preview").expect(200)),
        )
        revoke = {"action": "revoke", "where": {"points_below": 82}}
        yield "API: try revoking a tenth", once(self.job, f"{laps}/corrections", revoke | {"dry_run": True})
        yield "API: revoke a tenth", once(self.job, f"{laps}/corrections", revoke)
        yield "API: undo that", once(self.job, f"{laps}/corrections/{self.result['correction']}/undo", {})
        yield (
            "API: try a replay",
            once(self.job, f"{laps}/replay", {"settings": {"ties": "shared"}, "dry_run": True}),
        )
        yield (
            "Command: replay",
            once(self.manage, "replay_board", "laps", "--set", "ties=shared", timeout=3600),
        )
        self.settle()
        yield "Command: export standings", once(self.manage, "export_standings", "laps", "all", timeout=3600)
        yield "Command: undo the import", once(self.manage, "undo_import", "laps", self.file, timeout=3600)

    def job(self, path, body):
        address = f"/v1/jobs/{self.api.post(path, body).expect(202)['job']}"
        self.result = eventually(lambda: self.api.get(address).expect(200).get("result"), timeout=3600)
