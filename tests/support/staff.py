import requests


def log_in(url, username, password, certificate=None):
    """Fill in the admin's login form over HTTP, and return the session."""
    browser = requests.Session()
    browser.trust_env = False
    browser.verify = str(certificate) if certificate else True
    page = f"{url}/admin/login/"
    browser.get(page).raise_for_status()
    form = {"username": username, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    reply = browser.post(page, form | {"next": "/admin/"}, headers={"Origin": url})
    assert (reply.status_code, reply.url) == (200, f"{url}/admin/"), reply.text
    return browser
