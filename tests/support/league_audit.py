"""Checks a league against the model. Which group a player joins is the service's choice, within the rules."""

from collections import Counter, defaultdict

from tests.support.api import in_path
from tests.support.model import rows_of


class LeagueAudit:
    def __init__(self, get, path, model):
        self.get, self.path, self.model, self.league = get, path, model, model.settings["league"]
        self.seats = defaultdict(dict)  # window -> player -> (tier, group), as first seen

    def read(self, window, user_id, version=None):
        """None without a seat."""
        reply = self.get(f"{self.path}/league/{in_path(user_id)}", window=window, version=version)
        content = reply.expect(200, 404, 409)
        if reply.status != 200:
            assert content["code"] == "not_ranked" or (reply.status, content["code"]) == (
                409,
                "league_pending",
            )
            assert user_id not in self.seats[window], f"{user_id} has lost their seat in {window}"
            return None
        seat = self.league["tiers"].index(content["tier"]), content["group"]
        assert self.seats[window].setdefault(user_id, seat) == seat, f"{user_id} has two seats in {window}"
        return content

    def check(self, window, user_ids, must_sit, version=0, doubt=0):
        """Windows go in order. Events within `doubt` steps of each other may have come either way round."""
        seated = [user_id for user_id in user_ids if self.read(window, user_id)]  # asking may seat them
        replies = {user_id: self.read(window, user_id) for user_id in seated}
        assert set(must_sit) <= replies.keys() <= self.model.due_a_seat.get(window, {}).keys(), window

        seats = self.seats[window]
        sizes = Counter(seats[user_id] for user_id in replies)
        assert max(sizes.values(), default=0) <= self.league["size"]
        assert len({group for _, group in sizes}) == len(sizes)
        unfilled = [tier for (tier, _), size in sizes.items() if size < self.league["size"]]
        assert len(set(unfilled)) == len(unfilled)

        standings = self.model.standings(window, version=version)
        for user_id, reply in replies.items():
            tier = seats[user_id][0]
            expected, _ = standings.lookup([other for other in replies if seats[other] == seats[user_id]])
            shown = [(item["group_rank"], item["zone"]) for item in reply["items"]]
            assert rows_of(reply["items"]) == [row for row, _ in expected], (window, user_id)
            assert shown == [(rank, self.zone(tier, rank, row.score)) for row, rank in expected]
            assert tier in self.possible_tiers(window, user_id, doubt), (window, user_id)
        return len(replies)

    def zone(self, tier, rank, score):
        league, settings = self.league, self.model.settings
        if rank <= league["promote"] and tier < len(league["tiers"]) - 1:
            is_idle = score <= 0 and (settings["operator"], settings["order"]) == ("sum", "desc")
            return "stay" if is_idle else "promote"
        return "relegate" if rank > league["size"] - league["relegate"] and tier else "stay"

    def possible_tiers(self, window, user_id, doubt):
        due = self.model.due_a_seat
        for earlier in sorted((each for each in list(self.seats) if each < window), reverse=True):
            if user_id in self.seats[earlier]:
                for version in self.get(f"{self.path}/windows/{earlier}").expect(200)["versions"]:
                    items = self.read(earlier, user_id, version["version"])["items"]
                    zone = next(
                        (item["zone"] for item in items if self.model.player_of(item["user_id"]) == user_id),
                        "stay",
                    )
                    yield self.seats[earlier][user_id][0] + {"promote": 1, "stay": 0, "relegate": -1}[zone]
                if due[earlier][user_id] + doubt < due[window][user_id]:
                    return
        yield 0
