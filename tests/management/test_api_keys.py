import pytest
from django.core.management import CommandError, call_command

from tests.support.problems import assert_problem


@pytest.fixture
def create(api, capsys):
    def create(*args):
        call_command("create_api_key", *args)
        (key,) = capsys.readouterr().out.splitlines()
        return api.with_key(key)

    return create


def test_the_key_alone_is_printed_and_has_its_scope(create):
    reader = create("website", "--scope", "read")
    assert (reader.get("/v1/scores").status, reader.submit("mary", 1).status) == (200, 403)


@pytest.mark.parametrize("limits", [["--board", "a", "b"], ["--board", "a", "--board", "b"]])
def test_a_key_can_be_limited_to_boards(api, create, limits):
    api.create_board("a")
    api.create_board("b")
    writer = create("game", "--scope", "write", *limits)
    assert [writer.submit("mary", 1, slug).status for slug in ("a", "b", "main")] == [201, 201, 403]


def test_a_name_is_free_again_once_its_key_is_revoked(create, capsys):
    old = create("game", "--scope", "write")
    with pytest.raises(CommandError, match="'game' already"):
        create("game", "--scope", "read")
    call_command("revoke_api_key", "game")
    assert "game" in capsys.readouterr().out
    create("game", "--scope", "write").get("/v1/scores").expect(200)
    assert_problem(old.get("/v1/scores"), 401, "unauthenticated")


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        (["create_api_key", "game", "--scope", "write", "--board", "missing"], "no board 'missing'"),
        (["create_api_key", "game", "--scope", "root"], "--scope"),
        (["create_api_key", "", "--scope", "read"], "name"),
        (["revoke_api_key", "missing"], "no active key 'missing'"),
    ],
)
def test_a_mistake_is_named(api, capsys, command, complaint):
    with pytest.raises(CommandError, match=complaint):
        call_command(*command)
    assert capsys.readouterr().out == ""
