import re
from base64 import b32decode

from django_otp.oath import totp

from tests.admin.support import Staff

PASSWORD = "a long pass phrase"
LOGIN, CODE, OWN = "/admin/login/", "/admin/login/code/", "/admin/second-factor/"


def with_password(name="mo", **form):
    browser = Staff()
    browser.reply = browser.post(LOGIN, {"username": name, "password": PASSWORD, **form})
    return browser


def is_in(browser):
    return browser.get("/admin/").status_code == 200


def code_of(key):
    return f"{totp(key):06}"


def recovery_codes(reply):
    return re.findall(r"\b(?:[0-9a-f]{4}-){3}[0-9a-f]{4}$", reply.text, re.MULTILINE)


def set_up(browser):
    """As a person would: returns the key that the page shows, and the recovery codes."""
    key = b32decode(re.search('class="secret">(.*?)<', browser.get(OWN).text)[1].replace(" ", ""))
    return key, recovery_codes(browser.post(OWN, {"code": code_of(key)}))
