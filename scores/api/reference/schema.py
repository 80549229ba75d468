"""Answers drf-spectacular's questions about a route from its view's `Operation`."""

import re
from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Any, get_args

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import (
    OpenApiExample,
    OpenApiParameter,
    OpenApiRequest,
    OpenApiResponse,
    PolymorphicProxySerializer,
)
from msgspec import json

from scores.api import inputs, urls
from scores.api.base import Operation
from scores.api.reference import examples, overview
from scores.api.reference.extensions import Json, model_schema
from scores.api.responses import JSON, PROBLEM_JSON, STATUS_OF, encode, problem
from scores.rules.api.refusals import Code
from scores.rules.api.replies import Problem

_RETRY_AFTER = OpenApiParameter("Retry-After", int, "header", True, "Seconds.", response=[429, 503])


@cache
def document() -> Json:
    generated = SchemaGenerator(patterns=urls.urlpatterns).get_schema(public=True)
    return generated | {"info": overview.INFO, "tags": overview.TAGS}


class OperationSchema(AutoSchema):
    @property
    def operation(self) -> Operation:
        return getattr(self.view, self.method.lower()).operation

    @property
    def is_short_form(self) -> bool:
        return self.path_regex.removeprefix("v1/") in urls.BOARD_ROUTES

    def get_operation(self, *args: Any, **kwargs: Any) -> Json:
        built = super().get_operation(*args, **kwargs) or {}
        if self.operation.body:
            built["requestBody"]["required"] = True  # even if none of its fields is
        return built

    def get_operation_id(self) -> str:
        return self.operation.id + ("OnMain" if self.is_short_form else "")

    def get_tags(self) -> list[str]:
        return [overview.MAIN if self.is_short_form else self.operation.tag]

    def get_summary(self) -> str:
        return super().get_description().partition("\n")[0].removesuffix(".")

    def get_description(self) -> str:  # type: ignore[override]
        operation, text = self.operation, super().get_description().partition("\n")[2]
        if operation.note:
            text += f"\n\n{operation.note}"
        if operation.scope:
            text += f"\n\nNeeds a key of scope `{operation.scope.name.lower()}`"
            text += " that covers every board" if operation.all_boards else ""
            text += ", unless the board is public." if operation.may_be_public else "."
            text += " A player's token will also do." if operation.may_be_public else ""
            text += " That player's token will also do." if operation.for_own_player else ""
        return text.strip()

    def get_auth(self) -> list[Json]:
        return super().get_auth() + ([{}] if self.operation.may_be_public else [])

    def get_override_parameters(self) -> list[Any]:
        in_path = re.findall(r"{(\w+)}", self.path)
        ids, query = model_schema(inputs.PathIds)["properties"], model_schema(self.operation.query)
        return [
            *(_parameter(name, "path", ids[name], True) for name in in_path),
            *(
                _parameter(name, "query", field, name in query.get("required", ()))
                for name, field in query["properties"].items()
            ),
            *([_RETRY_AFTER] if self.operation.scope else []),
        ]

    def get_request_serializer(self) -> Any:
        example = OpenApiExample("Example", self.operation.example)
        return {JSON: OpenApiRequest(self.operation.body, examples=[example])} if self.operation.body else {}

    def get_response_serializers(self) -> Any:
        operation, responses = self.operation, {}
        for status, meaning in operation.statuses.items():
            sample = examples.REPLIES.get((operation.id, status), examples.REPLIES.get(operation.reply))
            shown = [OpenApiExample("Example", json.decode(encode(sample)))] if sample else []
            media_type = "text/plain" if operation.reply is str else JSON
            responses[status, media_type] = OpenApiResponse(_serializer_of(operation), meaning, shown)
        if operation.takes_tokens and self.method == "GET":
            responses[304, JSON] = OpenApiResponse(
                None, "On a public board, or with a token: `If-None-Match` has the ETag."
            )
        errors = [*operation.errors, *self._common_errors()]
        for status in sorted({STATUS_OF[code] for code in errors}):
            responses[status, PROBLEM_JSON] = _problems(
                [code for code in errors if STATUS_OF[code] == status]
            )
        return responses

    def _common_errors(self) -> Iterator[Code]:
        if self.operation.scope:
            yield from (Code.INVALID, Code.UNAUTHENTICATED, Code.FORBIDDEN, Code.UNAVAILABLE)
        if self.is_short_form or "{slug}" in self.path:
            yield Code.BOARD_NOT_FOUND
        if "{" in self.path:
            yield Code.NOT_FOUND
        if self.operation.body:
            yield Code.TOO_LARGE
        if self.operation.takes_tokens:
            yield Code.RATE_LIMITED


def _serializer_of(operation: Operation) -> Any:
    if not isinstance(operation.reply, UnionType):
        return operation.reply
    name = "Or".join(kind.__name__ for kind in get_args(operation.reply))
    return PolymorphicProxySerializer(name, list(get_args(operation.reply)), resource_type_field_name=None)


def _parameter(name: str, place: Any, field: Json, required: bool) -> OpenApiParameter:
    description = field.pop("description", "")
    shown = [OpenApiExample("Example", value) for value in field.pop("examples", ())]
    not_null = field.pop("anyOf", [{}])[0]  # a URL has no null
    return OpenApiParameter(name, not_null | field, place, required, description, examples=shown)


def _problems(codes: list[Code]) -> OpenApiResponse:
    shown = [
        OpenApiExample(code.value, json.decode(problem(code, examples.PROBLEMS[code]).content))
        for code in codes
    ]
    return OpenApiResponse(Problem, ", ".join(f"`{code}`" for code in codes), shown)
