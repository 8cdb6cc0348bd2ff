"""Random cameras and lights: the rooms in which kibitz has to work."""

from __future__ import annotations

from dataclasses import replace
from random import Random

from kibitz.simulator.light import Glare, Light, Sensor, ShadowEdge
from kibitz.simulator.optics import PI_CAMERA, Optics
from kibitz.simulator.paint import mixed, rotated
from kibitz.simulator.rig import Rig
from kibitz.simulator.surfaces import random_surface

MAX_TILT = 25.0  # degrees
SIZES = {PI_CAMERA: 56, (1280, 720): 12, (1920, 1080): 12, (2304, 1296): 10, (2028, 1520): 8, (4000, 3000): 2}
LAMPS = {  # blue, green and red, as far as the camera's white balance leaves them uncorrected
    "day": (1.0, 1.0, 1.0),
    "warm": (0.7, 0.92, 1.05),
    "cool": (1.06, 0.97, 0.86),
    "tube": (0.9, 1.02, 0.92),
    "dim": (0.45, 0.53, 0.58),
}


def random_light(rng: Random, lamp: str) -> Light:
    exposure = rng.uniform(0.85, 1.06)
    blue, green, red = (part * exposure for part in mixed(LAMPS[lamp], LAMPS["day"], rng.uniform(0, 0.3)))
    x, y = rotated((rng.uniform(0.1, 1.0), 0), rng.uniform(0, 360))
    slope = rng.uniform(-0.18, 0.18), rng.uniform(-0.18, 0.18)
    return Light((blue, green, red), (x, y), rng.uniform(0.15, 0.45), slope, rng.uniform(0.05, 0.3))


def random_sensor(rng: Random, optics: Optics, lamp: str) -> Sensor:
    blur = rng.uniform(0.4, 1.15) * optics.size[1] / PI_CAMERA[1]
    return Sensor(max(blur, 0.4), rng.uniform(3, 6) if lamp == "dim" else rng.uniform(1, 3), rng.randint(60, 95))


def random_rig(rng: Random, span: float) -> Rig:
    """A table as its owner sets it up for teaching, in fair light. `span` is the mm that the game needs."""
    [size] = rng.choices(list(SIZES), list(SIZES.values()))
    tilt = rng.triangular(0, MAX_TILT, 0) if rng.random() < 0.7 else rng.uniform(15, MAX_TILT)
    optics = Optics(
        span=span * rng.uniform(1, 1.12) * (1 + tilt / 250),
        size=size,
        field=rng.uniform(34, 49),
        tilt=tilt,
        bearing=rng.uniform(0, 360),
        roll=rng.uniform(-4, 4),
        barrel=rng.uniform(-0.02, 0.07),
    )
    lamp = rng.choice(("day", "day", "day", "warm", "cool", "tube"))
    return Rig(optics, random_surface(rng), random_light(rng, lamp), random_sensor(rng, optics, lamp))


def on_another_day(rig: Rig, rng: Random) -> tuple[Rig, list[str]]:
    """The same camera later on, and in words what has changed."""
    lamp = rng.choice(list(LAMPS))
    optics, surface, light, changes = rig.optics, rig.surface, random_light(rng, lamp), [f"{lamp} light"]
    if rng.random() < 0.2:
        edge = ShadowEdge(rng.uniform(0, 360), rng.uniform(-0.2, 0.2), rng.uniform(0.2, 0.45), rng.uniform(0.006, 0.05))
        light = replace(light, edge=edge)
        changes.append("shadow edge")
    if rng.random() < 0.25:
        optics = _bumped(optics, rng)
        changes.append("bumped")
    if rng.random() < 0.15:
        surface = random_surface(rng)
        changes.append("other table")
    if rng.random() < 0.05:
        height = 960 if optics.size[1] > 1100 else 1200
        optics = replace(optics, size=(round(optics.size[0] * height / optics.size[1]), height))
        changes.append("other size")
    return Rig(optics, surface, light, random_sensor(rng, optics, lamp)), changes


def harsher(rig: Rig, rng: Random) -> Rig:
    """As in real photographs: a low lamp, deep shadows, the room mirrored in the varnish, a phone's processing."""
    light, span = rig.light, rig.optics.span
    x, y = rotated((rng.triangular(0.1, 2, 0.3), 0), rng.uniform(0, 360))
    mirrored = Glare((span * rng.uniform(-0.3, 0.3), span * rng.uniform(-0.3, 0.3)), span * rng.uniform(0.04, 0.2), 0)
    glare = light.glare or (replace(mirrored, strength=rng.uniform(0.1, 0.5)) if rng.random() < 0.35 else None)
    light = replace(
        light,
        slant=(x, y),
        shadow=rng.uniform(0.15, 0.65),
        room_shadow=rng.uniform(0.1, 0.45),
        softness=rng.uniform(0.7, 2.5),
        shadow_warmth=rng.uniform(-0.05, 0.25),
        glare=glare and replace(glare, roughness=rng.uniform(0, 0.1)),
    )
    haze = rng.uniform(0.02, 0.1) if rng.random() < 0.1 else 0
    blur = rig.sensor.blur * (rng.uniform(1, 2.5) if rng.random() < 0.25 else 1)
    return replace(rig, light=light, sensor=replace(rig.sensor, curve=rng.uniform(0.8, 1.35), haze=haze, blur=blur))


def _bumped(optics: Optics, rng: Random) -> Optics:
    return replace(
        optics,
        span=optics.span * rng.uniform(0.98, 1.07),
        tilt=min(MAX_TILT, abs(optics.tilt + rng.uniform(-3, 3))),
        roll=optics.roll + rng.uniform(-5, 5),
        aim=(optics.span * rng.uniform(-0.03, 0.03), optics.span * rng.uniform(-0.02, 0.02)),
    )
