import time

import pytest
import time_machine


@pytest.fixture(autouse=True)
def quick_hashing(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def later():
    """`later(seconds)` moves the clock on."""
    with time_machine.travel(time.time()) as traveller:
        yield traveller.shift
