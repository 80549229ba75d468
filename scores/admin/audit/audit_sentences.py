"""What each audit entry records, in words. Its board, player and event are shown beside them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import Any

from django.template.defaultfilters import pluralize

from players.models import Player
from scores.models import AuditEntry
from scores.rules.boards.board_settings import SETTINGS, Tiebreak, choice_labels
from scores.rules.boards.sources import Sources
from scores.rules.text.lists import listed
from scores.rules.windows.times import to_datetime, to_readable

Action = AuditEntry.Action
Details = Mapping[str, Any]
CONDITIONS = {
    "from": "from {}",
    "to": "before {}",
    "points_above": "with points above {}",
    "points_below": "with points below {}",
    "proof_ref": "with the proof {}",
    "segment": "in the segment {}",
    "team": "for the team {}",
    "metadata": "with the metadata {}",
}


def sentence(entry: AuditEntry) -> str:
    pattern = SENTENCES.get(entry.action, f"{entry.get_action_display().capitalize()}.")
    if callable(pattern):
        return pattern(entry.details)
    # An older release may have recorded less.
    words = defaultdict(lambda: "unknown", {name: _words(value) for name, value in entry.details.items()})
    return pattern.format_map(words)


def _words(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, dict):
        return f"({_words([value[key] for key in _in_order(value, Tiebreak.model_fields)])})"
    if isinstance(value, list):
        return ", ".join(map(_words, value)) or "nothing"
    return "nothing" if value in (None, "") else str(value)


def _in_order(details: Details, first: Iterable[str]) -> list[str]:
    """Its keys, since MySQL keeps them in an order of its own."""
    return [key for key in dict.fromkeys([*first, *sorted(details)]) if key in details]


def _changes(changes: Details) -> str:
    names = _in_order(changes, (setting.label for setting in SETTINGS.values()))
    return "; ".join(
        f"“{name}” from {_words(changes[name][0])} to {_words(changes[name][1])}" for name in names
    )


def _setting_words(name: str, value: Any) -> Any:
    if name == "sources":
        return Sources.model_construct(**value).in_words()
    if name == "league":
        words = {part: _words(each) for part, each in value.items()}
        return "groups of {size} in {tiers} ({promote} up, {relegate} down)".format_map(words)
    if name in ("starts_at", "ends_at"):
        return to_readable(datetime.fromisoformat(value))
    labels = choice_labels(name)
    return f"“{labels.get(value, value)}”" if labels else value


def changed_settings(details: Details) -> str:
    changes = {}
    for name, values in details.items():
        if setting := SETTINGS.get(name):
            changes[setting.label] = [value and _setting_words(name, value) for value in values]
        else:
            changes[name] = values
    return _changes(changes)


def events_of(plan: Details) -> str:
    """Those that a correction in bulk, or an undoing, is for."""
    if "undoes" in plan:
        return f"the events that correction {plan['undoes']} was the last to change"
    if "import" in plan:
        return f"the events of import {plan['import']}"
    where = plan["where"]
    shown = where | {
        name: to_readable(datetime.fromisoformat(where[name])) for name in {"from", "to"} & where.keys()
    }
    return " ".join(
        [
            "the events",
            ", ".join(CONDITIONS[name].format(shown[name]) for name in _in_order(shown, CONDITIONS)),
        ]
    ).strip()


def _corrected_in_bulk(details: Details) -> str:
    done = {"revoke": "Revoked", "restore": "Restored", "confirm": "Confirmed", "undo": "Put back"}
    return f"{done[details['action']]} {events_of(details)}."


def _merged(details: Details) -> str:
    return f"Merged {Player.objects.get(pk=details['merged']).user_id} into the player."


def _created_key(details: Details) -> str:
    boards = listed(details["boards"]) if details.get("boards") else "every board"
    return f"Created the {details.get('scope')} key {details.get('key')}, for {boards}."


def _verified(details: Details) -> str:
    count = details["differences"]
    return f"Verified the live rankings, and found {_words(count or 'no')} difference{pluralize(count)}."


def _rebuilt(details: Details) -> str:
    discarding = ", and discarded what only Redis still had" if details.get("trust_ledger") else ""
    return f"Rebuilt the live rankings from the ledger{discarding}."


def _asked_to_publish(details: Details) -> str:
    return f"Asked for version {details.get('after_version', 0) + 1} of {details.get('window')}."


def _replayed(details: Details) -> str:
    after = details["after"]
    changes = (
        f"the changes since {to_readable(to_datetime(after + 1))}" if after else "every change that was kept"
    )
    return f"Had the webhook {details['webhook']} send {changes} to {details['host']} again."


def _changed_account(details: Details) -> str:
    return f"Changed the account {details['account']}: {_changes(details['changes'])}."


def _changed_group(details: Details) -> str:
    if details.get("deleted"):
        return f"Deleted the group {details['group']}."
    return f"Saved the group {details['group']}: {_changes(details['changes'])}."


SENTENCES: dict[str, str | Callable[[Details], str]] = {
    Action.REVOKE: "Revoked the event.",
    Action.RESTORE: "Restored the event.",
    Action.CONFIRM: "Confirmed the event.",
    Action.CORRECT_IN_BULK: _corrected_in_bulk,
    Action.UNDO: _corrected_in_bulk,
    Action.BAN: "Banned the player.",
    Action.LIFT_BAN: "Lifted the ban.",
    Action.ERASE: "Erased the player.",
    Action.MERGE: _merged,
    Action.REDACT: "Went through the mentions of the player. Texts redacted: {redacted}. Kept: {kept}.",
    Action.CHANGE_PROFILE: lambda details: f"Changed the player's {' and '.join(details.get('fields', ()))}.",
    Action.DISMISS: "Dismissed an event that was set aside.",
    Action.REQUEST_PUBLISH: _asked_to_publish,
    Action.PUBLISH: "Published version {version} of {window}. Players ranked: {total}.",
    Action.IMPORT: "Imported {file}. New events: {new} of {rows}. Windows: {windows}.",
    Action.ABANDON_IMPORT: "Abandoned the import of {file}. Windows that had waited: {windows}.",
    Action.PRUNE: "Added the events from before {before} to totals, and deleted them.",
    Action.REBUILD: _rebuilt,
    Action.VERIFY: _verified,
    Action.CREATE_BOARD: "Created the board {slug}.",
    Action.CHANGE_BOARD: lambda details: f"Changed {changed_settings(details)}.",
    Action.REQUEST_REPLAY: lambda details: (
        f"Asked for a replay, to change {changed_settings(details) or 'nothing'}."
    ),
    Action.REPLAY: lambda details: f"Replayed the board, changing {changed_settings(details) or 'nothing'}.",
    Action.DELETE_BOARD: "Deleted the board {slug}.",
    Action.CREATE_KEY: _created_key,
    Action.REVOKE_KEY: "Revoked the key {key}.",
    Action.CREATE_WEBHOOK: "Created the webhook {webhook}, which sends to {host}.",
    Action.DELETE_WEBHOOK: "Deleted the webhook {webhook}, which sent to {host}.",
    Action.RESUME_WEBHOOK: "Resumed the webhook {webhook}, which sends to {host}.",
    Action.REPLAY_WEBHOOK: _replayed,
    Action.CREATE_ACCOUNT: "Added the account {account}. Superuser: {superuser}.",
    Action.CHANGE_ACCOUNT: _changed_account,
    Action.DELETE_ACCOUNT: "Deleted the account {account}.",
    Action.SET_PASSWORD: "Set the password of {account}.",
    Action.LOCK_OUT: "Locked out {account} at {address}, after too many failed logins.",
    Action.LIFT_LOCK_OUT: "Cleared the failed logins of {account} at {address}.",
    Action.CHANGE_GROUP: _changed_group,
    Action.ERASE_REFUSED: "Erased someone who had only events that were refused or set aside.",
    Action.LOG_IN: "Logged in from {address}, with {proof}.",
    Action.REFUSE_LOG_IN: "Turned away {account} at {address}, since {cause}.",
    Action.SET_UP_FACTOR: "Set up a second factor for {account}.",
    Action.REMOVE_FACTOR: "Removed the second factor of {account}.",
    Action.REQUIRE_FACTOR: lambda details: (
        f"Made a second factor {'required of everyone' if details['required'] else 'optional'}."
    ),
    Action.USE_RECOVERY: "Used a recovery code of {account}, which leaves {left}.",
    Action.RENEW_RECOVERY: "Made new recovery codes for {account}.",
}
