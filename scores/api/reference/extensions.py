"""Teaches drf-spectacular the types of requests and replies. Importing this registers them."""

from typing import Any

import msgspec
from drf_spectacular.extensions import OpenApiAuthenticationExtension, OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ComponentIdentity, ResolvedComponent
from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

Json = dict[str, Any]
REF = "#/components/schemas/"


class _WithoutTitlesOrNullDefaults(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Json:
        built = super().default_schema(schema)
        return {key: value for key, value in built.items() if (key, value) != ("default", None)}


def model_schema(model: type[BaseModel]) -> Json:
    return model.model_json_schema(
        ref_template=REF + "{model}", schema_generator=_WithoutTitlesOrNullDefaults
    )


class InputExtension(OpenApiSerializerExtension):
    target_class = "scores.rules.api.fields.Input"
    match_subclasses = True
    priority = 1  # over the built-in one, which describes what a model dumps and not what it accepts

    def get_name(self, auto_schema: AutoSchema, direction: Any) -> str:
        return self.target.__name__

    def get_identity(self, auto_schema: AutoSchema, direction: Any) -> ComponentIdentity:
        return ComponentIdentity(self.target.__name__)  # a nested type is known only by its name

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> Json:
        schema = model_schema(self.target)
        _register(auto_schema, schema.pop("$defs", {}))
        return schema


class StructExtension(InputExtension):
    target_class = "msgspec.Struct"

    def map_serializer(self, auto_schema: AutoSchema, direction: Any) -> Json:
        def refer_to(kind: Any) -> Json:
            if issubclass(kind, BaseModel | msgspec.Struct):
                return auto_schema.resolve_serializer(kind, direction).ref
            return {"anyOf": [refer_to(subclass) for subclass in kind.__subclasses__()]}

        _, schemas = msgspec.json.schema_components(
            [self.target], schema_hook=refer_to, ref_template=REF + "{name}"
        )
        _correct_types(schemas)
        schema = schemas.pop(self.target.__name__)
        _register(auto_schema, schemas)
        return schema


class BearerKeyExtension(OpenApiAuthenticationExtension):
    target_class = "scores.api.access.BearerKey"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> Json:
        description = "An API key, or a player's token. Scopes nest: `read` < `history` < `write` < `admin`."
        return {"type": "http", "scheme": "bearer", "description": description}


def _correct_types(part: Any) -> None:
    """msgspec takes a Decimal for a string, and leaves out what client generators need to be told."""
    if isinstance(part, dict):
        if part.get("type") in ("object", ["object", "null"]) and "properties" not in part:
            part.setdefault("additionalProperties", True)  # or they take it for an empty object
        if "enum" in part:
            part["type"] = "string"
        if {"type": "string", "format": "decimal"} in (choices := part.get("anyOf", [])):  # a score
            del part["anyOf"]
            part["type"] = ["number", "null"] if {"type": "null"} in choices else "number"
        part = list(part.values())
    if isinstance(part, list):
        for child in part:
            _correct_types(child)


def _register(auto_schema: AutoSchema, schemas: dict[str, Json]) -> None:
    for name, schema in schemas.items():
        auto_schema.registry.register_on_missing(
            ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, ComponentIdentity(name))
        )
