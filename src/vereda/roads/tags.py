"""What OpenStreetMap's tags mean for one profile."""

import math
import re
from collections.abc import Mapping
from typing import NamedTuple

from vereda.roads.profile import ACCESS_LEVELS, SLOWEST_SPEED, Profile

Tags = Mapping[str, str]

_KMH_PER_UNIT = {"": 1.0, "km/h": 1.0, "kmh": 1.0, "kph": 1.0, "mph": 1.609344, "knots": 1.852}
_SPEED = re.compile(r"(\d+(?:[.,]\d+)?)\s*(|km/h|kmh|kph|mph|knots)")
_ZONE = re.compile(r"[a-z-]+:(?:zone:?)?(\w+)")
# The usual limits behind words and zone codes. Where countries differ widely, as on rural roads,
# the class of the road is the better guide.
_NAMED_LIMITS = {"none": math.inf, "walk": 7.0, "living_street": 10.0, "urban": 50.0}

_BOTH, _FORWARD, _BACKWARD, _NEITHER = (True, True), (True, False), (False, True), (False, False)
_ONEWAY = {
    **dict.fromkeys(("yes", "true", "1"), _FORWARD),
    **dict.fromkeys(("-1", "reverse"), _BACKWARD),
    **dict.fromkeys(("no", "false", "0", "alternating"), _BOTH),
    "reversible": _NEITHER,
}


class WayUse(NamedTuple):
    """Speeds in km/h along and against the order of the nodes; zero where it is closed."""

    forward: float
    backward: float
    is_local: bool


class Barrier(NamedTuple):
    """`delay` is in seconds, and infinite if there is no way past."""

    delay: float
    is_local: bool


def parse_speed_limit(text: str) -> float | None:
    """A `maxspeed` value in km/h: the lowest of a list, and None if it sets no figure."""
    limits = []
    for part in _values(text):
        zone = _ZONE.fullmatch(part)
        value = zone[1] if zone else part
        if value in _NAMED_LIMITS:
            limits.append(_NAMED_LIMITS[value])
        elif figure := _SPEED.fullmatch(value):
            limits.append(float(figure[1].replace(",", ".")) * _KMH_PER_UNIT[figure[2]])
    return min((limit for limit in limits if limit >= SLOWEST_SPEED), default=None)


class TagReader:
    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self._levels = {
            value: level for level, values in profile.access.items() for value in values
        }
        self._access_keys = [*profile.modes, "access"]
        self._keys_by_direction = {
            direction: [key for mode in self._access_keys for key in (f"{mode}:{direction}", mode)]
            for direction in ("forward", "backward")
        }
        self._caps = {tuple(tag.split("=", 1)): cap for tag, cap in profile.speed_caps.items()}
        self._contraflow = {tuple(tag.split("=", 1)) for tag in profile.contraflow}

    def way(self, tags: Tags) -> WayUse | None:
        """How the way may be used, or None if not at all."""
        usual_speed = self._usual_speed(tags)
        if not usual_speed:
            return None
        caps = [self._caps[tag] for tag in tags.items() if tag in self._caps]
        cap = min([self._profile.top_speed, *caps])
        speeds, is_local = [], False
        for direction, is_open in zip(("forward", "backward"), self._directions(tags), strict=True):
            level = self._level(tags, self._keys_by_direction[direction]) if is_open else "closed"
            speed = min(cap, self._speed(tags, direction, usual_speed))
            speeds.append(speed if level != "closed" and speed >= SLOWEST_SPEED else 0.0)
            is_local |= level == "local"
        return WayUse(speeds[0], speeds[1], is_local) if any(speeds) else None

    def barrier(self, tags: Tags) -> Barrier | None:
        """What a node with a `barrier` tag does, or None if it makes no difference."""
        kind, delays = tags["barrier"], self._profile.barriers
        unlisted = 0.0 if self._profile.passes_other_barriers else math.inf
        delay = delays.get(f"{kind}={tags.get(kind)}", delays.get(kind, unlisted))
        if kind == "kerb" and tags.get("highway") == "crossing":
            delay = 0.0  # The kerb lies across the footway, not across the road.
        level = self._level(tags, self._access_keys)
        if level == "closed" or (level is None and tags.get("locked") == "yes"):
            delay = math.inf
        elif level is not None and delay == math.inf:
            delay = 0.0
        return Barrier(delay, level == "local") if delay or level == "local" else None

    def restriction(self, tags: Tags) -> str | None:
        """The value, such as `no_left_turn`, that binds this traveller; None if none does."""
        modes = self._profile.modes
        if not set(modes).isdisjoint(_values(tags.get("except", ""))):
            return None
        keys = [f"restriction:{mode}" for mode in modes]
        kind = tags.get("type")
        if kind in keys or (kind == "restriction" and self._profile.obeys_turn_restrictions):
            keys.append("restriction")
        value = next((tags[key] for key in keys if key in tags), "")
        binds = value.startswith(("no_", "only_")) and not value.endswith("_on_red")
        return value if binds else None

    def _usual_speed(self, tags: Tags) -> float:
        kind = "ferry" if tags.get("route") == "ferry" else tags.get("highway", "")
        if kind in self._profile.speeds:
            return self._profile.speeds[kind]
        is_allowed = self._level(tags, self._profile.modes) in ("open", "local")
        return self._profile.speeds_if_allowed.get(kind, 0.0) if is_allowed else 0.0

    def _speed(self, tags: Tags, direction: str, usual_speed: float) -> float:
        posted = tags.get(f"maxspeed:{direction}") or tags.get("maxspeed")
        limit = parse_speed_limit(posted) if posted else None
        if limit is None:
            return usual_speed
        return limit if self._profile.keeps_to_limit else min(limit, usual_speed)

    def _level(self, tags: Tags, keys: list[str]) -> str | None:
        """By the first of `keys` with a known value. Of a list, the most generous value."""
        for key in keys:
            if key in tags:
                levels = {self._levels.get(value) for value in _values(tags[key])}
                for level in ACCESS_LEVELS:
                    if level in levels:
                        return level
        return None

    def _directions(self, tags: Tags) -> tuple[bool, bool]:
        for mode in self._profile.modes:
            if (value := tags.get(f"oneway:{mode}", "").lower()) in _ONEWAY:
                return _ONEWAY[value]
        if not self._profile.obeys_oneway or not self._contraflow.isdisjoint(tags.items()):
            return _BOTH
        is_circle = tags.get("junction") in ("roundabout", "circular")
        implied = _FORWARD if is_circle or tags.get("highway") == "motorway" else _BOTH
        return _ONEWAY.get(tags.get("oneway", "").lower(), implied)


def _values(text: str) -> list[str]:
    return [value.strip() for value in text.lower().split(";")]
