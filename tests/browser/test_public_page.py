"""A board's public page, as players see it in Chromium."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.only_on("sqlite")

COUNT_CALLS = """
    window.calls = {fetch: 0, animate: 0};
    for (const [owner, name] of [[window, "fetch"], [Element.prototype, "animate"]]) {
        const real = owner[name];
        owner[name] = function (...args) { calls[name]++; return real.apply(this, args); };
    }
"""


@pytest.fixture
def visitor(browser, service):
    """`visitor()` is a page without cookies, which can reach nothing but the service."""
    contexts, faults = [], []

    def visitor(**options):
        context = browser.browser.new_context(base_url=service.url, **options)
        contexts.append(context)
        context.route(lambda url: not url.startswith(f"{service.url}/"), lambda route: route.abort())
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        return page

    yield visitor
    for context in contexts:
        assert context.cookies() == []
        context.close()
    assert faults == []


def make_board(service, slug, **fields):
    service.api.create_board(slug, public=True, **fields)
    events = [{"user_id": "ann", "points": 9, "name": "Ann"}, {"user_id": "bo", "points": 5, "name": "Bo"}]
    service.api.submit_batch(events, slug)


def open_with_stopped_clock(page, address):
    page.clock.install(time=0)
    page.clock.pause_at(1)
    page.add_init_script(COUNT_CALLS)
    page.goto(address)


def fetches_after(page, seconds):
    page.clock.run_for(seconds * 1000)
    return page.evaluate("calls.fetch")


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_rows_move_without_a_reload(visitor, service, motion):
    make_board(service, motion)
    page = visitor(reduced_motion=motion)
    open_with_stopped_clock(page, f"/boards/{motion}")
    climber = page.locator("[data-key=bo]").element_handle()
    service.api.submit("bo", 1000, motion).expect(201)
    service.api.submit("cy", 1, motion).expect(201)
    assert fetches_after(page, 3) == 1
    expect(page.locator(".name")).to_have_text(["Bo", "Ann", "cy"])
    assert climber.evaluate("row => [row.sectionRowIndex, row.lastChild.textContent]") == [0, "1,005"]
    assert bool(page.evaluate("calls.animate")) == (motion != "reduce")


def test_it_rests_while_hidden_backs_off_and_never_pretends_to_be_live(visitor, service):
    make_board(service, "outage")
    page = visitor()
    open_with_stopped_clock(page, "/boards/outage")
    live, status = page.get_by_text("Live", exact=True), page.get_by_role("status")

    def set_hidden(hidden):
        page.evaluate(
            """value => {
                Object.defineProperty(document, "hidden", {value, configurable: true});
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    set_hidden(True)
    assert fetches_after(page, 600) == 0
    page.route("**/boards/*", lambda route: route.fulfill(status=429, headers={"Retry-After": "40"}))
    set_hidden(False)
    assert fetches_after(page, 1) == 1
    expect(status).to_contain_text("Reconnecting")
    expect(live).to_be_hidden()
    expect(page.get_by_text("Offline")).to_be_visible()
    expect(page.locator(".name")).to_have_text(["Ann", "Bo"])
    assert fetches_after(page, 38) == 1

    page.unroute("**/boards/*")
    page.clock.fast_forward(13_000)
    expect(live).to_be_visible()
    expect(status).to_be_empty()

    service.api.patch("/v1/boards/outage", {"public": False}).expect(200)
    assert fetches_after(page, 3) == 3
    expect(page.get_by_text("No leaderboard here")).to_be_visible()
    expect(page.locator(".name")).to_have_count(0)


def test_the_overlay_updates_in_a_sandboxed_frame(visitor, service):
    make_board(service, "framed")
    page = visitor()
    frame = '<iframe sandbox="allow-scripts" src="/boards/framed?theme=overlay"></iframe>'
    open_with_stopped_clock(page, "/healthz")
    page.set_content(frame)
    inside = page.frame_locator("iframe")
    expect(inside.locator(".name")).to_have_text(["Ann", "Bo"])
    for element in ("html", "body"):
        expect(inside.locator(element)).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    assert inside.locator("body").inner_text().split() == ["1", "Ann", "9", "2", "Bo", "5"]
    service.api.submit("bo", 10, "framed").expect(201)
    page.clock.run_for(3000)
    expect(inside.locator(".name")).to_have_text(["Bo", "Ann"])
    page.route("**/boards/*", lambda route: route.abort())
    page.clock.run_for(3000)
    expect(inside.get_by_role("status")).to_contain_text("Not live")
    notice, leader = inside.get_by_role("status").bounding_box(), inside.locator("#player-1").bounding_box()
    assert notice["y"] + notice["height"] <= leader["y"]


def test_a_token_works_from_another_origin_and_stays_out_of_addresses(visitor, service):
    service.api.create_board("private")
    events = [{"user_id": f"p{n}", "points": n, "name": f"Name {n}"} for n in range(40)]
    service.api.submit_batch(events, "private")
    key = service.manage("create_api_key", "back-end", "--scope", "read").stdout.strip()
    token = service.api.with_key(key).post("/v1/player-tokens", {"user_id": "p3"}).expect(201)["token"]
    page, requests = visitor(), []
    page.context.unroute_all()  # Playwright answers preflights itself while it intercepts
    page.on("request", lambda request: requests.append((request.url, request.headers.get("referer", ""))))

    page.goto(service.url.replace("127.0.0.1", "localhost") + "/healthz")
    call = """async ([url, token, body]) => {
        const headers = {Authorization: `Bearer ${token}`, "Content-Type": "application/json"};
        const reply = await fetch(url, {method: body ? "POST" : "GET", headers, body});
        const content = await reply.json();
        return content.rank ?? content.code;
    }"""
    scores = f"{service.url}/v1/boards/private/scores"
    assert page.evaluate(call, [f"{scores}/p3", token]) == 37
    assert page.evaluate(call, [f"{scores}/p3", token[:-1]]) == "unauthenticated"
    assert page.evaluate(call, [scores, token, '{"user_id": "p3", "points": 99}']) == "forbidden"
    page.set_content(
        f'<iframe sandbox="allow-scripts" src="{service.url}/boards/private#token={token}"></iframe>'
    )
    page.frame_locator("iframe").get_by_text("Find me").click()
    expect(page.frame_locator("iframe").locator(".own[aria-current] .name")).to_have_text("Name 3")

    page.goto(f"/boards/private#token={token}")
    page.get_by_label("Find a player").fill("name 12")
    page.keyboard.press("Enter")
    expect(page.locator("tr[aria-current] .name")).to_have_text("Name 12")
    assert page.url == f"{service.url}/boards/private?player=p12"
    page.reload()
    expect(page.locator("tr[aria-current] .name")).to_have_text("Name 12")
    page.go_back()
    expect(page.locator(".name")).to_have_count(25)
    service.manage("revoke_api_key", "back-end")
    expect(page.get_by_text("This link has expired")).to_be_visible()
    assert token not in f"{requests} {service.log}"


@pytest.mark.parametrize("scripts", [True, False])
def test_picking_a_segment_and_a_team(visitor, service, scripts):
    slug = f"pick-{scripts}".lower()
    make_board(service, slug, segments=["country:*"], teams=True)
    service.api.submit("cy", 1, slug, segment="country:FR", team="red").expect(201)
    service.api.submit("di", 2, slug, segment="country:JP").expect(201)
    page = visitor(java_script_enabled=scripts)
    page.goto(f"/boards/{slug}")
    page.locator("summary").click()
    page.get_by_label("Find a segment").fill("j")
    if not scripts:
        page.keyboard.press("Enter")
    expect(page.locator("#found a")).to_have_text(["JP 1"])
    page.locator("#found a").click()
    expect(page.locator(".name")).to_have_text(["di"])
    page.get_by_role("link", name="Teams").click()
    page.get_by_role("link", name="red").click()
    expect(page.locator(".players .name")).to_have_text(["cy"])


def test_a_name_stays_inside_its_cell(visitor, service):
    service.api.create_board("spill", public=True, row_metadata=["car"])
    names = ["Plain", "W" * 128, "\u2069\u202eevil", "Z" + "\u0301" * 100, "<img src=x onerror=alert(1)>"]
    events = [
        {"user_id": f"p{n}", "points": 123_456 - n, "name": name, "metadata": {"car": name}}
        for n, name in enumerate(names)
    ]
    service.api.submit_batch(events, "spill")
    service.api.put("/v1/players/p0", {"avatar": "https://avatars.invalid/p0.png"}).expect(200)
    page = visitor()
    page.goto("/boards/spill")
    assert page.locator(".name").all_text_contents() == names
    for width in (320, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        rows = [row.bounding_box() for row in page.locator("tbody tr").all()]
        assert len({round(row["height"]) for row in rows}) == 1
        for name, score in zip(page.locator(".name").all(), page.locator("td.score").all(), strict=True):
            expect(name).to_have_css("overflow", "hidden")
            left, right = name.bounding_box(), score.bounding_box()
            assert left["x"] + left["width"] <= right["x"] <= width - right["width"]
