"""Made-up boards, players and results to try the service with."""

import random
from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import permutations, product
from typing import Any, NamedTuple

from scores.rules.scoring.events import Submission
from scores.rules.windows.times import DAY, Micros, to_text

_ADJECTIVES = (
    "Amber Bold Brave Calm Clever Cosmic Crimson Dizzy Dusty Eager Frosty Gentle Golden Hasty Iron Jolly "
    "Lucky Lunar Mighty Misty Neon Nimble Quiet Rapid Rusty Silver Sleepy Sly Solar Wild"
)
_ANIMALS = (
    "Badger Bison Cobra Crane Falcon Ferret Fox Gecko Heron Ibex Jackal Koala Lemur Lynx Mantis Moose "
    "Newt Otter Panda Puffin Raven Shark Tapir Walrus Yak"
)
_CARS = ["Comet GT", "Kestrel R", "Mistral 500", "Vortex S"]
CLUBS = DRIVERS = 20
RACES = 8
COUNTRIES = {
    "americas": ["AR", "BR", "CA", "MX", "US"],
    "asia": ["ID", "IN", "JP", "KR", "VN"],
    "europe": ["DE", "ES", "FR", "GB", "PL", "SE"],
}
REGIONS = list(COUNTRIES)
CLAN_MEMBERS, LEAGUE_PLAYERS = 600, 300
LAST_EVENTS = 40
_TIMES = {"operator": "best", "order": "asc", "decimals": 3, "format": "duration"}


class DemoPlayer(NamedTuple):
    user_id: str
    name: str
    region: str
    skill: float
    country: str
    clan: str


Results = Callable[[random.Random], list[dict[str, Any]]]
"""Makes a board's events, all but their times and ids."""


class DemoBoard(NamedTuple):
    settings: dict[str, Any]
    days: int
    results: Results
    events_per_match: int = 4


def _of_regulars(
    events: int, play: Callable[[DemoPlayer, random.Random], dict[str, Any]], among: int | None = None
) -> Results:
    """The better a player is, the more often they play."""

    def results(dice: random.Random) -> list[dict[str, Any]]:
        everyone = players()[:among]
        regulars = dice.choices(everyone, [0.1 + player.skill**3 for player in everyone], k=events)
        return [{"user_id": each.user_id, "name": each.name, **play(each, dice)} for each in regulars]

    return results


def _match(player: DemoPlayer, dice: random.Random) -> dict[str, Any]:
    segments = [player.region, f"country:{player.country}"]
    return {"points": 3 if dice.random() < player.skill else 1, "segment": segments}


def _quest(player: DemoPlayer, dice: random.Random) -> dict[str, Any]:
    return {"points": round(dice.triangular(10, 100, 10 + 90 * player.skill))}


def _raid(player: DemoPlayer, dice: random.Random) -> dict[str, Any]:
    return _quest(player, dice) | {"team": player.clan}


def _lap(player: DemoPlayer, dice: random.Random) -> dict[str, Any]:
    seconds = 95 - 15 * player.skill + dice.expovariate(1 / 2.5)
    return {"points": round(Decimal(seconds), 3), "metadata": {"car": dice.choice(_CARS)}}


def _rating(player: DemoPlayer, dice: random.Random) -> dict[str, Any]:
    return {"points": round(dice.gauss(800 + 1_600 * player.skill, 40))}


def _races(dice: random.Random) -> list[dict[str, Any]]:
    return [
        {
            "user_id": player.user_id,
            "name": player.name,
            "points": round(Decimal(300 + 20 * race - 40 * player.skill + dice.expovariate(1 / 8)), 3),
            "segment": f"race:{race}",
        }
        for race, player in product(range(1, RACES + 1), players()[:DRIVERS])
    ]


def _season(dice: random.Random) -> list[dict[str, Any]]:
    """Every club meets every other, at home and away."""
    skills = {f"{animal} FC": dice.betavariate(6, 6) for animal in dice.sample(_ANIMALS.split(), CLUBS)}
    fixtures = list(permutations(skills, 2))
    dice.shuffle(fixtures)
    results = []
    for clubs in fixtures:
        goals = [sum(dice.random() < skills[club] / 3 for _ in range(8)) for club in clubs]
        for club, scored, conceded in zip(clubs, goals, reversed(goals), strict=True):
            results.append(
                {
                    "user_id": f"demo-{club.lower().replace(' ', '-')}",
                    "name": club,
                    "points": 3 if scored > conceded else 1 if scored == conceded else 0,
                    "tiebreaks": {"goal_difference": scored - conceded, "goals": scored},
                }
            )
    return results


BOARDS = [
    DemoBoard(
        {
            "slug": "demo-ladder",
            "name": "Monthly ladder",
            "periods": ["monthly", "all_time"],
            "segments": [*REGIONS, "country:*"],
            "public": True,
        },
        days=95,
        results=_of_regulars(8_000, _match),
    ),
    DemoBoard(
        {
            "slug": "demo-laps",
            "name": "Best lap",
            "operator": "best",
            "order": "asc",
            "ties": "first",
            "decimals": 3,
            "format": "duration",
            "row_metadata": ["car"],
            "periods": ["weekly", "daily", "all_time"],
            "min_points": 30,
            "public": True,
        },
        days=28,
        results=_of_regulars(3_000, _lap),
    ),
    DemoBoard(
        {
            "slug": "demo-rating",
            "name": "Rating",
            "operator": "latest",
            "ties": "dense",
            "min_events": 3,
            "periods": ["all_time"],
        },
        days=30,
        results=_of_regulars(3_000, _rating),
    ),
    DemoBoard(
        {
            "slug": "demo-league",
            "name": "League table",
            "tiebreaks": [{"name": "goal_difference"}, {"name": "goals"}],
            "periods": ["all_time"],
        },
        days=270,
        results=_season,
        events_per_match=2,
    ),
    DemoBoard(
        {"slug": "demo-clans", "name": "Clan wars", "teams": True},
        days=45,
        results=_of_regulars(2_000, _raid, among=CLAN_MEMBERS),
    ),
    DemoBoard(
        {
            "slug": "demo-weekly",
            "name": "Weekly league",
            "periods": ["weekly"],
            "ties": "first",
            "league": {"size": 30, "tiers": ["bronze", "silver", "gold"], "promote": 7, "relegate": 5},
        },
        days=35,
        results=_of_regulars(3_000, _quest, among=LEAGUE_PLAYERS),
    ),
    DemoBoard(
        {"slug": "demo-races", "name": "Races", "periods": ["all_time"], "segments": ["race:*"], **_TIMES},
        days=56,
        results=_races,
        events_per_match=DRIVERS,
    ),
]
COMBINED_BOARDS: list[dict[str, Any]] = [
    {
        "slug": "demo-title",
        "name": "Championship",
        "periods": ["all_time"],
        "sources": {
            "boards": ["demo-races"],
            "family": "race",
            "points": [25, 18, 15, 12, 10, 8, 6, 4, 2, 1],
            "best": RACES - 2,
        },
        "public": True,
    },
    {
        "slug": "demo-recent",
        "name": "Best lap of the last 7 days",
        "periods": ["all_time"],
        "sources": {"boards": ["demo-laps"], "days": 7},
        "public": True,
        **_TIMES,
    },
]


def players() -> list[DemoPlayer]:
    dice = random.Random("players")
    names = list(product(_ADJECTIVES.split(), _ANIMALS.split(), ["", " II", " Jr", " X"]))
    dice.shuffle(names)
    clans = [f"{adjective} Order" for adjective in _ADJECTIVES.split()]
    everyone = []
    for number, (adjective, animal, suffix) in enumerate(names, 1):
        name, region, skill = f"{adjective} {animal}{suffix}", dice.choice(REGIONS), dice.betavariate(3, 3)
        country, clan = dice.choice(COUNTRIES[region]), dice.choice(clans)
        everyone.append(DemoPlayer(f"demo-{number:04}", name, region, skill, country, clan))
    return everyone


def submissions(board: DemoBoard, window_start: Micros, now: Micros) -> Iterator[Submission]:
    """Oldest first, and ever more often. The last few are in the current window, however young it is."""
    dice, span = random.Random(board.settings["slug"]), board.days * DAY
    results = board.results(dice)
    times = sorted(now - round(span * dice.random() ** 1.4) for _ in results)
    times[-LAST_EVENTS:] = [max(at, window_start) for at in times[-LAST_EVENTS:]]
    for number, result in enumerate(results):
        match, seat = divmod(number, board.events_per_match)
        proof = f"{board.settings['slug'].removeprefix('demo-')}-match-{match}"
        occurred_at = to_text(times[number - seat])
        yield Submission.parse(
            {**result, "event_id": f"{proof}:{seat}", "proof_ref": proof, "occurred_at": occurred_at}
        )
