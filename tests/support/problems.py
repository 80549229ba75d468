def assert_problem(reply, status, code, naming=""):
    """The reply is an RFC 9457 problem with this code, and its detail mentions `naming`."""
    problem = reply.expect(status)
    assert reply.headers["Content-Type"] == "application/problem+json"
    assert (problem["status"], problem["code"]) == (status, code), problem
    assert problem["detail"]
    assert naming in problem["detail"]


def assert_invalid(reply, naming):
    assert_problem(reply, 400, "invalid", naming)
