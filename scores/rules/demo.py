"""Made-up boards, players and results to try the service with."""

import random
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any, NamedTuple

from scores.rules.events import Submission
from scores.rules.times import DAY, Micros, to_text

_ADJECTIVES = (
    "Amber Bold Brave Calm Clever Cosmic Crimson Dizzy Dusty Eager Frosty Gentle Golden Hasty Iron Jolly "
    "Lucky Lunar Mighty Misty Neon Nimble Quiet Rapid Rusty Silver Sleepy Sly Solar Wild"
)
_ANIMALS = (
    "Badger Bison Cobra Crane Falcon Ferret Fox Gecko Heron Ibex Jackal Koala Lemur Lynx Mantis Moose "
    "Newt Otter Panda Puffin Raven Shark Tapir Walrus Yak"
)
REGIONS = ["americas", "asia", "europe"]


class DemoPlayer(NamedTuple):
    user_id: str
    name: str
    region: str
    skill: float


class DemoBoard(NamedTuple):
    settings: dict[str, Any]
    days: int
    events: int
    points: Callable[[float, random.Random], int]
    """Of one event, from the player's skill between 0 and 1."""


BOARDS = [
    DemoBoard(
        {
            "slug": "demo-ladder",
            "name": "Monthly ladder",
            "periods": ["monthly", "all_time"],
            "segments": REGIONS,
        },
        days=95,
        events=12_000,
        points=lambda skill, dice: 3 if dice.random() < skill else 1,
    ),
    DemoBoard(
        {
            "slug": "demo-laps",
            "name": "Best lap (ms)",
            "operator": "best",
            "order": "asc",
            "ties": "first",
            "periods": ["weekly", "all_time"],
            "min_points": 30_000,
        },
        days=28,
        events=4_000,
        points=lambda skill, dice: round(80_000 - 15_000 * skill + dice.expovariate(1 / 2_500)),
    ),
    DemoBoard(
        {
            "slug": "demo-rating",
            "name": "Rating",
            "operator": "latest",
            "ties": "dense",
            "periods": ["all_time"],
        },
        days=30,
        events=3_000,
        points=lambda skill, dice: round(dice.gauss(800 + 1_600 * skill, 40)),
    ),
]


def players() -> list[DemoPlayer]:
    dice = random.Random("players")
    names = list(product(_ADJECTIVES.split(), _ANIMALS.split(), ["", " II", " Jr", " X"]))
    dice.shuffle(names)
    return [
        DemoPlayer(
            f"demo-{number:04}", f"{adjective} {animal}{suffix}", dice.choice(REGIONS), dice.betavariate(3, 3)
        )
        for number, (adjective, animal, suffix) in enumerate(names, 1)
    ]


def submissions(board: DemoBoard, now: Micros) -> Iterator[Submission]:
    """Oldest first. The last few happen now, so that a window which has only just begun is not empty."""
    dice, everyone = random.Random(board.settings["slug"]), players()
    regulars = dice.choices(everyone, [0.1 + player.skill**3 for player in everyone], k=board.events)
    span = board.days * DAY
    times = sorted(min(now, now - dice.randrange(-span // 50, span)) for _ in regulars)
    for number, (player, occurred_at) in enumerate(zip(regulars, times, strict=True)):
        yield Submission.parse(
            {
                "event_id": f"match-{number // 4}:{number % 4}",
                "proof_ref": f"match-{number // 4}",
                "user_id": player.user_id,
                "name": player.name,
                "points": board.points(player.skill, dice),
                "occurred_at": to_text(occurred_at),
                "segment": player.region if "segments" in board.settings else None,
            }
        )
