"""Sending a request on to the remote that has its session, note, plan or folder.

A route can be forwarded if its result has a type, against which the remote's answer is checked.
"""

import time
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote, urlencode

import msgspec
from flask import Flask, Response, request

from thenq.core import times
from thenq.core.errors import ThenqError
from thenq.core.machines import AGENT_ELSEWHERE, bare, machine_of
from thenq.core.malformed import MALFORMED
from thenq.core.time_format import iso
from thenq.server.site import Routes, answer, result_type
from thenq.services.remotes import files
from thenq.services.remotes.machine import CALL_SECONDS, Machine
from thenq.services.remotes.machines import Machines

# The fields of a query or a body that can name a machine, where the address does not.
_PLACES = ("session", "sessions", "path", "directory", "project", "pool")
_IDS = ("session", "sessions", "after", "note")
# git, hooks and a container's start come before these answer.
_SLOW_BLUEPRINTS, _SLOW_SECONDS = ("projects", "plans", "review"), 3600
_WITH_A_NOTES_TEXT = ("notes.edit", "attention.reply", "projects.work.start")


def install(site: Flask, machines: Machines, forwarded: Iterable[Routes]) -> None:
    """After the guard."""
    site.extensions["machines"], blueprints = machines, {each.blueprint.name for each in forwarded}

    @site.before_request
    def forward_if_remote() -> Response | None:
        if not machines.all() or not request.blueprints or request.blueprints[-1] not in blueprints:
            return None
        kind = result_type(site, request.endpoint or "")
        machine = None if kind is object else owner(machines)
        return forward(machine, kind) if machine else None


def owner(machines: Machines) -> Machine | None:
    """Of what this request is about."""
    parts = request.view_args or {}
    if "session_id" in parts:
        return machines.find(machine_of(parts["session_id"]))
    if an_id := parts.get("note_id") or parts.get("plan_id"):
        return machines.owner_of(an_id)
    if name := request.args.get("machine"):
        return machines.get(name)
    fields = request.args.to_dict() | _body()
    names = (each for key in _PLACES for each in _strings(fields.get(key)) if ":" in each)
    return next(filter(None, (machines.find(each.partition(":")[0]) for each in names)), None)


def forward(machine: Machine, kind: Any) -> Response:
    is_slow = request.blueprints[-1] in _SLOW_BLUEPRINTS
    body = None if request.method == "GET" else _for_remote(machine, _body(strictly=True))
    result = machine.call(
        request.method,
        address_there(machine),
        body,
        bytes if kind is Response else kind,
        _SLOW_SECONDS if is_slow else CALL_SECONDS + 3,
    )
    return Response(result, mimetype="image/png") if kind is Response else answer(result)


def address_there(machine: Machine) -> str:
    """The token in a query stays here."""
    ids = {value for key, value in (request.view_args or {}).items() if key.endswith("_id")}
    path = "/".join(quote(bare(part) if part in ids else part) for part in request.path.split("/"))
    query = {key: value for key, value in request.args.items() if key not in ("token", "machine")}
    return f"{path}?{urlencode(_for_remote(machine, query))}"


def _for_remote(machine: Machine, fields: dict[str, Any]) -> dict[str, Any]:
    # The variables here hold the user's keys.
    fields = {key: value for key, value in fields.items() if key != "environment"}
    # Under a session's address, `path` is a file's own name.
    places = () if "session_id" in (request.view_args or {}) else (*_PLACES, "file")
    for key in fields.keys() & {*_IDS, *places}:
        if strings := [_without_machine(machine, key, each) for each in _strings(fields[key])]:
            fields[key] = strings if isinstance(fields[key], list) else strings[0]
    if fields.get("caller") is not None:
        fields["caller"] = AGENT_ELSEWHERE
    if isinstance(fields.get("at"), str):
        # By the user's clock.
        fields["at"] = iso(times.parse(fields["at"], time.time()))
    if request.endpoint and request.endpoint.endswith(_WITH_A_NOTES_TEXT) and isinstance(fields.get("text"), str):
        fields["text"] = files.carried(machine, fields["text"])
    return fields


def _without_machine(machine: Machine, key: str, value: str) -> str:
    name, colon, rest = value.partition(":")
    if colon and name.lower() == machine.name:
        return rest or "~"
    if key in ("session", "sessions") and value != "ideabox":
        raise ThenqError(
            "What is on {name} stays on that machine. Choose one of its sessions, or add a new note.", name=machine.name
        )
    return value


def _body(*, strictly: bool = False) -> dict[str, Any]:
    try:
        return msgspec.json.decode(request.get_data() or b"{}", type=dict)
    except MALFORMED as error:
        if strictly:
            raise ThenqError("The request is malformed. {cause}", cause=error) from None
        return {}


def _strings(value: object) -> list[str]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
