"""Against an OpenID provider on loopback."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import jwt
import pytest
import requests
from cryptography.hazmat.primitives.asymmetric import ec
from django.contrib.auth.models import Group, User
from django.core.exceptions import ImproperlyConfigured, SuspiciousOperation
from oidc_provider_mock import run_server_in_thread

from leaderboard_site import provider_settings
from scores.admin.sign_in import provider
from stores import lanes
from tests.admin.sign_in.support import CODE, LOGIN, PASSWORD, is_in, set_up, with_password
from tests.admin.support import Staff
from tests.support.api import eventually

pytestmark = pytest.mark.only_on("sqlite")
START = "/admin/login/sso/"


@pytest.fixture(scope="module")
def issuer():
    with run_server_in_thread() as server:
        yield f"http://localhost:{server.server_port}"


@pytest.fixture
def sign_on(api, issuer, settings, monkeypatch):
    monkeypatch.setenv("no_proxy", "localhost")
    settings.OIDC_ISSUER = issuer
    settings.OIDC_RP_CLIENT_ID, settings.OIDC_RP_CLIENT_SECRET = "console", "secret"
    settings.OIDC_ROLES = provider_settings.roles("ops=superuser, mods=Moderators,help=Viewers,old=Gone")

    def sign_on(subject, destination="", back_in=None, **claims):
        requests.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
        browser = Staff()
        there = browser.get(START, {"next": destination}).url
        assert "code_challenge=" in there
        back = requests.post(there, {"sub": subject}, allow_redirects=False).headers["Location"]
        browser.reply = (back_in or browser).get(back, follow=True)
        return browser

    return sign_on


def test_roles_follow_the_claim_and_a_stranger_gets_no_account(sign_on, admin, settings, later):
    for claims in ({}, {"groups": ["sales", "old"]}, {"groups": "devops"}):
        assert "You have no access" in sign_on("x", email="x@example.com", **claims).reply.text
    assert User.objects.count() == 1

    browser = sign_on("1", "/admin/scores/board/", preferred_username="staff0", groups=["mods", "sales"])
    assert browser.reply.request["PATH_INFO"] == "/admin/scores/board/"
    user = User.objects.latest("pk")
    assert (user.username[:7], user.is_superuser, user.groups.get().name) == ("staff0-", False, "Moderators")
    assert f"{user.username} Moderators Active" in admin.read("auth_user_changelist")
    passwords = dict.fromkeys(["password1", "password2"], PASSWORD)
    assert "uses single sign-on" in admin.send("auth_user_password_change", user.pk, **passwords)

    settings.OIDC_ROLES_CLAIM = "realm.roles"
    again = sign_on("1", "https://elsewhere.invalid/", preferred_username="new", realm={"roles": ["ops"]})
    assert again.reply.redirect_chain == [("/admin/", 302)]
    user.refresh_from_db()
    assert (User.objects.count(), user.is_superuser, user.groups.count()) == (2, True, 0)
    assert (is_in(sign_on("1")), is_in(browser)) == (False, False)

    browser = sign_on("1", realm={"roles": ["help"]})
    User.objects.filter(pk=user.pk).update(is_active=False)
    assert (is_in(browser), is_in(sign_on("1", realm={"roles": ["help"]}))) == (False, False)
    log = admin.read("scores_auditentry_changelist")
    for sentence in (
        "Turned away x@example.com",
        "“Groups” from Moderators to nothing",
        "with single sign-on",
    ):
        assert sentence in log

    browser = sign_on("2", realm={"roles": ["help"]})
    assert is_in(browser)
    later(8 * 3600 + 1)
    assert not is_in(browser)


def test_a_second_factor_and_a_lock_out_hold_here_too(sign_on):
    claims = {"preferred_username": "mo", "groups": ["help"]}
    _, codes = set_up(sign_on("mo", **claims))
    browser = sign_on("mo", **claims)
    assert (browser.reply.request["PATH_INFO"], is_in(browser)) == (CODE, False)
    browser.post(CODE, {"code": codes[0]})
    assert is_in(browser)

    assert [sign_on("stranger").reply.status_code for _ in range(6)] == [200] * 4 + [429] * 2
    assert sign_on("mo", **claims).reply.status_code == 200
    for _ in range(5):
        with_password("mo")
    assert sign_on("mo", **claims).reply.status_code == 429


def test_a_login_that_goes_wrong_says_so(sign_on, stranger, settings, issuer):
    assert START in stranger.get(LOGIN).text
    stranger.get(START)
    assert "Single sign-on failed" in sign_on("1", back_in=stranger, groups=["ops"]).reply.text
    assert "Single sign-on failed" in stranger.get(f"{START}callback/?error=denied", follow=True).text
    settings.OIDC_ISSUER = f"{issuer}/missing"
    assert "Single sign-on failed" in stranger.get(START, follow=True).text
    settings.OIDC_ISSUER = ""
    assert (stranger.get(START).status_code, START in stranger.get(LOGIN).text) == (404, False)
    assert not User.objects.exists()


def test_staff_are_told_what_depends_on_the_provider(sign_on, admin, settings):
    sign_on("1", groups=["old"])
    assert "OIDC_ROLES names Gone, which is no group here" in admin.read("scores_auditentry_changelist")
    viewers = Group.objects.get(name="Viewers").pk
    assert "OIDC_ROLES gives" in admin.send("auth_group_change", viewers, name="Support")
    assert "OIDC_ROLES gives" in admin.send("auth_group_delete", viewers)
    assert is_in(sign_on("1", groups=["help"]))

    browser = sign_on("1", groups=["ops"])
    me, theirs = User.objects.order_by("pk").values_list("pk", flat=True)
    assert "gets a new account at their next login" in admin.read("auth_user_delete", theirs)
    assert "last superuser" not in admin.read("auth_user_delete", me)
    issuer, settings.OIDC_ISSUER = settings.OIDC_ISSUER, ""
    assert "1 Superuser Cannot log in" in admin.read("auth_user_changelist")
    assert "last superuser" in admin.read("auth_user_delete", me)

    settings.OIDC_ISSUER = issuer
    assert "You have no access" in sign_on("1").reply.text
    sign_on("1", groups=["help"])
    assert not is_in(browser)


def test_a_provider_that_hangs_does_not_hold_up_the_console(sign_on, admin, monkeypatch):
    gave_up, waiting = threading.Event(), []

    def hang():
        waiting.append(1)
        gave_up.wait(30)
        raise requests.Timeout

    monkeypatch.setattr(provider, "_announced", hang)
    with ThreadPoolExecutor() as threads:
        try:
            replies = [threads.submit(Staff().get, START) for _ in range(2)]
            eventually(lambda: waiting and len(waiting) + lanes.PROVIDER.waiting == 2)
            assert is_in(admin)
        finally:
            gave_up.set()
    assert [reply.result().url for reply in replies] == [LOGIN, LOGIN]


def test_a_token_must_be_from_the_provider_for_this_login(sign_on, issuer, monkeypatch):
    client = provider.Client()
    key, other_key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    published = {"keys": [jwt.algorithms.ECAlgorithm.to_jwk(key.public_key(), as_dict=True)]}
    fetch = provider._fetch
    monkeypatch.setattr(
        provider, "_fetch", lambda at: published if at == client.OIDC_OP_JWKS_ENDPOINT else fetch(at)
    )
    now = int(time.time())
    right = {
        "iss": provider._announced()["issuer"],
        "aud": "console",
        "sub": "1",
        "nonce": "n",
        "iat": now + 5,
        "exp": now + 99,
    }
    assert client.verify_token(jwt.encode(right, key, "ES256"), nonce="n") == right
    changes = [{"iss": "other"}, {"aud": "other"}, {"nonce": "other"}, {"exp": now - 99}]
    wrong = [jwt.encode(right | change, key, "ES256") for change in changes]
    for token in (*wrong, jwt.encode(right, other_key, "ES256"), jwt.encode(right, None, "none")):
        with pytest.raises((jwt.PyJWTError, SuspiciousOperation)):
            client.verify_token(token, nonce="n")


def test_half_a_configuration_is_refused():
    with pytest.raises(ImproperlyConfigured, match="also needs OIDC_ROLES"):
        provider_settings.check(OIDC_ISSUER="https://id.invalid", OIDC_ROLES=[])
    with pytest.raises(ImproperlyConfigured, match="https://"):
        provider_settings.check(OIDC_ISSUER="http://id.invalid")
    with pytest.raises(ImproperlyConfigured, match="write it like"):
        provider_settings.roles("ops")
