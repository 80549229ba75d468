"""The API on AWS Lambda, behind API Gateway's REST or HTTP API. The workers and beat run elsewhere."""

from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from apig_wsgi import make_lambda_handler

from leaderboard_site.wsgi import application


def behind_gateway(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    request = environ["apig_wsgi.request_context"]
    if "http" in request:
        # An HTTP API leaves the name of its stage in the path.
        stage = f"/{request['stage']}/"
        if environ["PATH_INFO"].startswith(stage):
            environ["PATH_INFO"] = "/" + environ["PATH_INFO"].removeprefix(stage)
    else:
        # For a REST API the adapter takes the first X-Forwarded-For, which the caller can write.
        environ["REMOTE_ADDR"] = request["identity"]["sourceIp"]
    return application(environ, start_response)


lambda_handler = make_lambda_handler(behind_gateway)
