from django.http import HttpRequest, HttpResponse

from scores.api.replies import reply
from scores.queries import health


def alive(request: HttpRequest) -> HttpResponse:
    return reply({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    reachable = {"redis": health.redis_answers(), "sql": health.sql_answers()}
    takes_writes = reachable["sql"] or (reachable["redis"] and health.journal_takes_writes())
    return reply(reachable, 200 if takes_writes else 503)
