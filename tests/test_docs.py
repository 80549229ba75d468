"""Runs the guides' examples against a real service, and checks what the manual names and links to."""

import json
import os
import re
import shlex
import subprocess
from functools import partial

import pytest
import requests

from scores.rules.api.refusals import Code
from scores.rules.boards.board_settings import BoardSettings
from scores.rules.scoring.events import Submission
from tests.support.api import eventually
from tests.support.service import CHECKOUT, Service

pytestmark = pytest.mark.only_on("sqlite")

GUIDES = {
    name: (CHECKOUT / f"docs/{name}.md").read_text("utf-8")
    for name in ("api", "boards", "groups", "many-boards", "combined-boards")
}
API_GUIDE, BOARDS = GUIDES["api"], GUIDES["boards"]
VARYING = {"position", "next_cursor"}
PAGES = [CHECKOUT / "README.md", CHECKOUT / "CHANGELOG.md", *sorted(CHECKOUT.glob("docs/*.md"))]
SOURCE_PATH = (
    r"(?<![\w/.-])(?:bin|deploy|docs|leaderboard_site|players|scores|stores|templates|tests)/[\w./-]*"
)


@pytest.fixture(scope="module")
def service():
    with Service() as service, pytest.MonkeyPatch.context() as environment:
        environment.setenv("URL", service.url)
        environment.setenv("KEY", service.make_key())
        environment.setenv("no_proxy", "127.0.0.1")
        yield service


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)


def shortened(reply, shown):
    """The reply, without the fields that the page leaves out."""
    if isinstance(reply, dict) and isinstance(shown, dict):
        kept = {field: shortened(reply[field], shown[field]) for field in shown if field in reply}
        return kept | {field: shown[field] for field in VARYING & kept.keys() if kept[field]}
    if isinstance(reply, list) and isinstance(shown, list) and len(reply) == len(shown):
        return list(map(shortened, reply, shown))
    return reply


def replies_as_shown(command, shown):
    script = dict(blocks(API_GUIDE))["sh"] + command
    reply = subprocess.run(["bash", "-c", script], env=os.environ, capture_output=True, check=True).stdout
    assert shortened(json.loads(reply), shown) == shown, command
    return True


def run_examples(text):
    for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, shown = re.split(r"\n(?=\S)", example, maxsplit=1)
        is_write = " -d " in command or " -X " in command
        check = partial(replies_as_shown, command, json.loads(shown))
        check() if is_write else eventually(check, timeout=30, interval=0.2)


@pytest.mark.parametrize("page", GUIDES.values(), ids=GUIDES)
def test_the_examples_give_the_replies_shown(service, page):
    assert "console" in dict(blocks(page))
    for language, text in blocks(page):
        if language == "python":
            exec(text, {})
        if language == "bash":
            script = f'leaderboard() {{ {shlex.join(map(str, service.program))} "$@"; }}\n{text}'
            subprocess.run(["bash", "-ec", script], cwd=service.folder, env=service.environment(), check=True)
        run_examples(text)


def test_the_guide_leads_from_a_new_installation_to_a_prize_clawed_back(monkeypatch):
    guide = blocks((CHECKOUT / "docs/guide.md").read_text("utf-8"))
    assert dict(guide)["sh"] == dict(blocks(API_GUIDE))["sh"]
    with Service() as service:
        monkeypatch.setenv("URL", service.url)
        monkeypatch.setenv("KEY", service.make_key())
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for _, text in guide:
            run_examples(text)


def test_the_retry_loop_counts_once_when_a_reply_is_lost(service):
    example = {}
    exec(dict(blocks(API_GUIDE))["python"].partition("\nended_at")[0], example)
    service.api.create_board("retries")
    statuses = []

    def lose_the_first(reply, **_):
        statuses.append(reply.status_code)
        if len(statuses) == 1:
            raise requests.ConnectionError

    example["session"].hooks["response"].append(lose_the_first)
    event = {"event_id": "e", "user_id": "mary", "points": 3}
    assert example["submit"]("retries", event)["score"] == 3
    with pytest.raises(ValueError, match="event_conflict"):
        example["submit"]("retries", event | {"points": 4})
    assert statuses == [201, 200, 409]


def test_every_setting_field_and_error_code_is_described():
    assert [name for name in BoardSettings.model_fields if f"`{name}`" not in BOARDS] == []
    assert [name for name in [*Submission.model_fields, *Code] if f"`{name}`" not in API_GUIDE] == []


def anchors(path):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_source_path_exists(page):
    text = page.read_text("utf-8")
    missing = [path for path in re.findall(SOURCE_PATH, text) if not (CHECKOUT / path.rstrip(".")).exists()]
    for link in re.findall(r"\]\((?!https?:)(.*?)\)", text):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            missing.append(link)
    assert missing == []
