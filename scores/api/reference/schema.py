"""Builds the OpenAPI document from the routes, and from the `Operation` that each view enforces."""

import inspect
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentRegistry, ResolvedComponent
from msgspec import json
from pydantic import BaseModel, TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from scores.api import urls
from scores.api.base import Operation
from scores.api.reference import examples, overview, shapes
from scores.api.reference.operations import OPERATIONS, PROBES, Described, Reply
from scores.api.replies import STATUS_OF, problem
from scores.rules.fields import EventId, Slug, UserId
from scores.rules.refusals import Code

Json = dict[str, Any]

_PATH_PARAMETERS = {
    "slug": (Slug, "main", "The board."),
    "user_id": (UserId, "mary1934", "Percent-encoded."),
    "event_id": (EventId, "match-81:1", "Percent-encoded."),
    "window": (str, "previous", "An id such as `2026-05`, a period, `current` or `previous`."),
}
_RETRY_AFTER = {"Retry-After": {"description": "Seconds.", "required": True, "schema": {"type": "integer"}}}


@cache
def document() -> Json:
    generator = SchemaGenerator(patterns=urls.urlpatterns)
    built = generator.get_schema(public=True)
    for path, described in PROBES.items():  # plain functions, which the generator does not see
        built["paths"][path] = {"get": _basics(described, generator.registry) | {"security": []}}
    built["components"] = generator.registry.build({"securitySchemes": overview.SECURITY_SCHEMES})
    return built | {"info": overview.INFO, "tags": overview.TAGS}


class OperationSchema(AutoSchema):
    """The views have no serializers for drf-spectacular to inspect."""

    def get_operation(
        self, path: str, path_regex: str, path_prefix: str, method: str, registry: ComponentRegistry
    ) -> Json:
        handler = getattr(type(self.view), method.lower())
        operation, described = handler.operation, OPERATIONS[handler]
        on_main = path_regex.removeprefix("v1/") in urls.BOARD_ROUTES
        if on_main:
            described = described._replace(operation_id=f"{described.operation_id}OnMain", tag=overview.MAIN)

        built = _basics(described, registry)
        paragraphs = (inspect.getdoc(handler), described.notes, _access(operation))
        built["description"] = "\n\n".join(filter(None, paragraphs))
        built["security"] = [{"key": []}, {}] if operation.may_be_public else [{"key": []}]
        built["parameters"] = [*_path_parameters(path), *_query_parameters(operation.query)]
        if body := described.body or operation.body:
            content = {"schema": _reference(body, registry), "example": described.example}
            built["requestBody"] = {"required": True, "content": {"application/json": content}}
        if operation.may_be_public and method == "GET":
            built["responses"]["304"] = {"description": "On a public board: `If-None-Match` has the ETag."}
        errors = [*described.errors, *_common_errors(operation, path, on_main)]
        built["responses"] |= _problems(errors, registry)
        return built


class _Untitled(GenerateJsonSchema):
    """Fields get neither their name again as a title nor null as a default."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Json:
        built = super().default_schema(schema)
        return {key: value for key, value in built.items() if (key, value) != ("default", None)}


def _basics(described: Described, registry: ComponentRegistry) -> Json:
    return {
        "operationId": described.operation_id,
        "tags": [described.tag],
        "summary": described.summary,
        "responses": {str(status): _response(reply, registry) for status, reply in described.replies.items()},
    }


def _response(reply: Reply, registry: ComponentRegistry) -> Json:
    if reply.shape is None:
        return {"description": reply.meaning}
    if issubclass(reply.shape, BaseModel):
        media_type, schema = "application/json", _reference(reply.shape, registry)
    else:
        media_type, schema = "text/plain", {"type": "string"}
    return {
        "description": reply.meaning,
        "content": {media_type: {"schema": schema, "example": reply.example}},
    }


def _reference(model: type[BaseModel], registry: ComponentRegistry) -> Json:
    prefix = "#/components/schemas/"
    schema = model.model_json_schema(ref_template=prefix + "{model}", schema_generator=_Untitled)
    for name, part in (schema.pop("$defs", {}) | {model.__name__: schema}).items():
        registry.register_on_missing(ResolvedComponent(name, ResolvedComponent.SCHEMA, part, name))
    return {"$ref": prefix + model.__name__}


def _access(operation: Operation) -> str:
    needs = f"Needs a key of scope `{operation.scope.name.lower()}`"
    if operation.all_boards:
        return f"{needs} that covers every board."
    return f"{needs}, unless the board is public." if operation.may_be_public else f"{needs}."


def _path_parameters(path: str) -> Iterable[Json]:
    for name in re.findall(r"{(\w+)}", path):
        kind, example, description = _PATH_PARAMETERS[name]
        schema = TypeAdapter(kind).json_schema()
        yield _parameter(name, "path", schema | {"description": description}, True) | {"example": example}


def _query_parameters(query: type[BaseModel]) -> Iterable[Json]:
    schema = query.model_json_schema(schema_generator=_Untitled)
    for name, field in schema["properties"].items():
        not_null = field.pop("anyOf", [{}])[0]  # a query string has no null
        yield _parameter(name, "query", not_null | field, name in schema.get("required", ()))


def _parameter(name: str, place: str, schema: Json, required: bool) -> Json:
    description = {"description": schema.pop("description")} if "description" in schema else {}
    return {"name": name, "in": place, "required": required, "schema": schema, **description}


def _common_errors(operation: Operation, path: str, on_main: bool) -> list[Code]:
    applies = {
        Code.INVALID: True,
        Code.UNAUTHENTICATED: True,
        Code.FORBIDDEN: True,
        Code.BOARD_NOT_FOUND: on_main or "{slug}" in path,
        Code.NOT_FOUND: "{" in path,
        Code.TOO_LARGE: operation.body is not None,
        Code.RATE_LIMITED: operation.may_be_public,
        Code.UNAVAILABLE: True,
    }
    return [code for code in applies if applies[code]]


def _problems(codes: Iterable[Code], registry: ComponentRegistry) -> Json:
    by_status = defaultdict(list)
    for code in codes:
        by_status[STATUS_OF[code]].append(code)
    responses = {}
    for status, group in sorted(by_status.items()):
        content = {
            "schema": _reference(shapes.Problem, registry),
            "examples": {code.value: _problem_example(code, registry) for code in group},
        }
        responses[str(status)] = {
            "description": ", ".join(f"`{code}`" for code in group),
            "content": {"application/problem+json": content},
            **({"headers": _RETRY_AFTER} if status in (429, 503) else {}),
        }
    return responses


def _problem_example(code: Code, registry: ComponentRegistry) -> Json:
    sample = {"value": json.decode(problem(code, examples.PROBLEMS[code]).content)}
    component = ResolvedComponent(code.value, "examples", sample, code.value)
    registry.register_on_missing(component)
    return component.ref
