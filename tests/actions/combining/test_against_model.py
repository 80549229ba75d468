"""Combined boards against a model that computes everything again from the events.

COMBINED_SEEDS=400 plays that many mixes of settings, in place of a few.
"""

import os
import random
from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

import pytest

from scores.ledger.combining import step
from scores.rules.windows.times import DAY, SECOND, to_datetime, to_text
from stores import clock
from tests.support.history import ban, correct, manage, prune, publish

OPERATORS, TIES = ["sum", "best", "latest", "earliest"], ["shared", "dense", "first"]


class Event(NamedTuple):
    id: str
    board: str
    user: str
    points: int
    at: int
    segment: str
    laps: int


def add_up(rules, results):
    """Each is a value, a tie-break and a time. Returns the same."""
    sign = -1 if rules["order"] == "desc" else 1
    if rules["operator"] == "sum":
        moved = [at for value, laps, at, *_ in results if value or laps]
        return sum(each[0] for each in results), sum(each[1] for each in results), max(moved, default=-1)
    order = {
        "best": lambda each: (sign * each[0], -each[1], each[2]),
        "latest": lambda each: (-each[2], sign * each[0]),
        "earliest": lambda each: (each[2], sign * each[0]),
    }
    return min(results, key=order[rules["operator"]])


def ranked(rules, scores):
    """Rows of a rank, a player, a score and the time reached."""
    sign, first = -1 if rules["order"] == "desc" else 1, rules["ties"] == "first"
    keys = {user: (sign * value, -laps, *(at, user) * first) for user, (value, laps, at) in scores.items()}
    count = set if rules["ties"] == "dense" else list
    return sorted(
        (1 + len(count(key for key in keys.values() if key < keys[user])), user, value, at)
        for user, (value, _, at) in scores.items()
    )


def day_of(at):
    return to_datetime(at).strftime("%Y-%m-%d")


class Game:
    def __init__(self, api, work, monkeypatch, seed):
        self.api, self.work, self.dice = api.with_decimals(), work, random.Random(seed)
        real = clock.now
        self.first_day = real() // DAY * DAY - 20 * DAY
        self.shift = self.first_day + 3 * DAY + DAY // 2 - real()
        monkeypatch.setattr(clock, "now", lambda: real() + self.shift)
        self.days = self.dice.randint(1, 3) if seed % 3 == 0 else None
        self.users, self.banned, self.merged = [f"p{number}" for number in range(7)], set(), {}
        self.events, self.revoked, self.sources, self.pruned_before = [], set(), {}, 0
        self.seconds = self.dice.sample(range(1, 40_000), 500)
        self.add_source()
        self.submit()
        self.rules = self.combined_rules(seed)
        self.api.create_board("all", **self.rules)
        self.add_source()

    def combined_rules(self, number):
        """The operator and the other parts change at different paces, so that few seeds meet many mixes."""
        dice = self.dice
        sources = {
            "boards": ["s-*"],
            "days": self.days,
            "family": dice.choice([None, "round"]),
            "points": dice.choice([[9, 4, Decimal("0.5")], [1, 2], [5, 0, 3, 1]]) if number % 5 < 3 else None,
            "best": dice.choice([None, 1, 2, 3]),
        }
        return {
            "sources": sources,
            "operator": "sum" if number % 2 else OPERATORS[number // 2 % 4],
            "order": "asc" if number % 4 == 1 else dice.choice(["asc", "desc", "desc"]),
            "decimals": dice.choice([1, 2]),
            "periods": ["all_time"] if self.days else ["all_time", "daily"],
            "publishing": "review",
        } | self.layout()

    def layout(self):
        ties = self.dice.choice(TIES)
        partitions = 1 if ties == "dense" else self.dice.choice([1, 1, 3])
        return {"ties": ties, "partitions": partitions, "min_events": self.dice.choice([1, 1, 1, 2])}

    def add_source(self):
        dice, slug = self.dice, f"s-{self.seconds.pop()}"
        self.sources[slug] = {
            "operator": dice.choice(OPERATORS),
            "order": dice.choice(["asc", "desc"]),
            "decimals": dice.choice([0, 1]),
            "tiebreaks": dice.choice([[], [], [{"name": "laps"}]]),
            "periods": ["daily", "all_time"],
            "segments": ["round:*", "other:*"],
            "publishing": "automatic" if self.days else "review",
        } | self.layout()
        self.api.create_board(slug, **self.sources[slug])

    def delete_source(self):
        if len(self.sources) > 1:
            del self.sources[slug := self.dice.choice(sorted(self.sources))]
            self.api.delete(f"/v1/boards/{slug}", confirm=slug).expect(204)
            self.events = [each for each in self.events if each.board != slug]

    def submit(self):
        dice, today = self.dice, clock.now() // DAY * DAY
        for slug, rules in self.sources.items():
            batch = []
            for _ in range(dice.randint(1, 9)):
                at = max(today - dice.randint(0, 2) * DAY, self.pruned_before) + self.seconds.pop() * SECOND
                segment = dice.choice(["round:1", "round:2", "other:1"])
                laps = dice.randint(0, 1) if rules["tiebreaks"] else 0
                event = Event(f"e{at}", slug, dice.choice(self.users), dice.randint(-1, 3), at, segment, laps)
                self.events.append(event)
                sent = {"user_id": event.user, "points": event.points, "event_id": event.id}
                sent |= {"occurred_at": to_text(at), "segment": segment}
                batch.append(sent | ({"tiebreaks": {"laps": laps}} if rules["tiebreaks"] else {}))
            assert self.api.submit_batch(batch, slug)["rejected"] == 0

    def correct(self):
        kept = [each for each in self.events if each.at >= self.pruned_before]
        for event in self.dice.sample(kept, min(len(kept), 3)):
            correct(self.api, "restore" if event.id in self.revoked else "revoke", event.id, event.board)
            self.revoked ^= {event.id}

    def player(self):
        return self.dice.choice(sorted({self.current(each.user) for each in self.events}))

    def current(self, user):
        return self.current(self.merged[user]) if user in self.merged else user

    def ban(self):
        user = self.player()
        ban(self.api, user, user not in self.banned)
        self.banned ^= {user}

    def merge(self):
        user, into = self.player(), self.player()
        if user != into:
            self.api.post(f"/v1/players/{user}/merge", {"into": into}).expect(200)
            self.merged[user] = into
            self.banned |= {into} if user in self.banned else set()

    def replay(self, slug, settings):
        job = self.api.post(f"/v1/boards/{slug}/replay", {"settings": settings}).expect(202)["job"]
        self.work()
        assert self.api.get(f"/v1/jobs/{job}").expect(200)["status"] == "done"

    def replay_source(self):
        slug = self.dice.choice(sorted(self.sources))
        self.sources[slug] |= self.layout() | {"decimals": self.dice.choice([0, 1])}
        self.replay(slug, self.sources[slug])

    def replay_combined(self):
        self.rules = self.combined_rules(self.dice.randrange(1_000))
        self.replay("all", self.rules)

    def prune(self):
        self.pruned_before = clock.now() // DAY * DAY - DAY
        for slug in self.sources:
            prune(to_text(self.pruned_before), board=slug)

    def turn_day(self):
        self.shift += DAY

    def source_rankings(self, window):
        sources, now, found = self.rules["sources"], clock.now(), defaultdict(lambda: defaultdict(list))
        days = {day_of(now - back * DAY) for back in range(self.days or 0)} or {window}
        for event in self.events:
            user, key = self.current(event.user), day_of(event.at) if days != {"all"} else "all"
            if event.id in self.revoked or user in self.banned or key not in days:
                continue
            if not sources["family"] or event.segment.startswith("round:"):
                place = event.board, key, event.segment if sources["family"] else None
                found[place][user].append((event.points, event.laps, event.at))
        for place, players in found.items():
            rules = self.sources[place[0]]
            enough = {user: each for user, each in players.items() if len(each) >= rules["min_events"]}
            if enough:
                start = 0 if place[1] == "all" else next(iter(players.values()))[0][2] // DAY * DAY
                rows = ranked(rules, {user: add_up(rules, each) for user, each in enough.items()})
                yield place, [(rank, user, score, max(at, start)) for rank, user, score, at in rows]

    def compare(self, window):
        rules, results = self.rules, defaultdict(list)
        points, best, sign = (
            rules["sources"]["points"],
            rules["sources"]["best"],
            1 - 2 * (rules["order"] == "desc"),
        )
        rankings = dict(self.source_rankings(window))
        for place, rows in rankings.items():
            for rank, user, score, at in rows:
                if not points or rank <= len(points):
                    value = points[rank - 1] if points else score
                    results[user].append((value, 0, at, (*place, rank, score, value)))
        needed = rules["min_events"]
        if lowest_sum := (rules["operator"], rules["order"]) == ("sum", "asc"):
            needed = max(needed, min(len(rankings), best or len(rankings)))
        counted = {
            user: sorted(theirs, key=lambda each: (sign * each[0], each[2]))[:best]
            for user, theirs in results.items()
            if len(theirs) >= needed
        }
        rows = ranked(rules, {user: add_up(rules, theirs)[:3] for user, theirs in counted.items()})
        assert self.api.top("all", window=window) == [row[:3] for row in rows]

        user = self.player()
        reply = self.api.get(f"/v1/boards/all/scores/{user}", window=window, results="true")
        if user in counted:
            listed = reply.expect(200)["results"]
            assert [tuple(each.values())[:-1] for each in listed] == sorted(each[3] for each in results[user])
            assert sorted(each["result"] for each in listed if each["counts"]) == sorted(
                each[0] for each in counted[user]
            )
        elif lowest_sum or needed > 1:
            assert reply.expect(404)["events"] == len(results[user])

    def settle(self):
        for _ in range(3):
            self.work()
            if not self.api.get("/v1/boards/all").expect(200)["backlog"]:
                return
        raise AssertionError("It does not catch up.")

    def play(self):
        moves = [self.submit] * 3 + [self.correct, self.ban] * 2 + [self.merge, self.prune, self.turn_day]
        moves += [self.replay_source, self.replay_combined, self.add_source, self.delete_source]
        for move in [self.submit, *self.dice.sample(moves, len(moves))]:
            move()
            self.settle()
            self.compare("all")
            if not self.days:
                self.compare(day_of(clock.now() - DAY))
        assert "equal the ledger" in manage("verify_board", "all")
        day = day_of(self.first_day + 2 * DAY)
        if not self.days and (played := {each.board for each in self.events if day_of(each.at) == day}):
            for slug in [*played, "all"]:
                publish(self.api, self.work, day, slug)
            assert self.api.get("/v1/boards/all/scores", window=day).expect(200)["version"] == 1
            self.compare(day)


@pytest.mark.parametrize("seed", range(int(os.environ.get("COMBINED_SEEDS", 4))))
def test_a_combined_board_equals_the_model(api, work, monkeypatch, seed):
    monkeypatch.setattr(step, "STEP_PLAYERS", 3)
    monkeypatch.setattr(step, "FEWEST_PER_LIST", 2)
    Game(api, work, monkeypatch, seed).play()
