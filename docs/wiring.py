"""Draws wiring.svg from the default pins. After changing them, run: python docs/wiring.py"""

from pathlib import Path

from kibitz.device.gpio import mock_pins
from kibitz.device.settings import Settings

PICTURE = Path(__file__).with_name("wiring.svg")
WIDTH, TOP, ROW = 860, 70, 34
GROUND_PINS = {-1: 39, 1: 34}  # the header position that each side's rail is joined to

# Distances from the middle of the header, outwards on either side.
PIN_X, PART_X, PART_END_X, RAIL_X = 17, 170, 270, 400

# Each part is drawn from x = 0 at the pin's end to x = 100 at the ground's, and mirrored on the left.
PARTS = {
    "buttons": '<path d="M0 0H32M68 0H100M30-7H70M50-7V-14M44-14H56"/><circle cx="35" r="3"/><circle cx="65" r="3"/>',
    "leds": '<path d="M0 0H6M42 0H60M76 0H100M6-6H42V6H6ZM60-8V8L76 0ZM76-8V8M79-6l5-6M85-4l5-6"/>',
    "buzzer": '<path d="M0 0H38M62 0H100M24-11V-3M20-7H28"/><circle cx="50" r="12"/><circle cx="50" r="3"/>',
}
STYLES = {"buttons": ("#0b5cad", "button"), "leds": ("#b3400c", "LED"), "buzzer": ("#6a2c91", "buzzer")}


def header():
    """The name of the pin at each position, from gpiozero's own board data."""
    return {position: pin.name for position, pin in mock_pins().board_info.headers["J8"].pins.items()}


def _place(position):
    """Which side of the header a position is on, and how far down."""
    return (-1 if position % 2 else 1), TOP + ROW * ((position - 1) // 2)


def _text(x, y, text, anchor="middle", colour="#222"):
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}" stroke="none">{text}</text>'


def _outwards(side, x, y, text, colour):
    return _text(side * x, y, text, "start" if side > 0 else "end", colour)


def _circuit(position, key):
    side, y = _place(position)
    kind, _, name = key.partition(".")
    colour, word = STYLES[kind]
    wires = f"M{side * PIN_X} {y}H{side * PART_X}M{side * PART_END_X} {y}H{side * RAIL_X}"
    yield f'<g stroke="{colour}"><path d="{wires}"/>'
    yield f'<g transform="translate({side * PART_X} {y}) scale({side} 1)">{PARTS[kind]}</g></g>'
    yield _outwards(side, PART_END_X + 8, y - 6, f"{word} {name}".strip(), colour)
    yield f'<circle cx="{side * RAIL_X}" cy="{y}" r="3" fill="#222"/>'


def _ground(side, positions):
    heights = [y for its_side, y in map(_place, [*positions, GROUND_PINS[side]]) if its_side == side]
    _, y = _place(GROUND_PINS[side])
    rail = f"M{side * PIN_X} {y}H{side * RAIL_X}M{side * RAIL_X} {min(heights)}V{max(heights)}"
    yield f'<path stroke-width="3" d="{rail}"/>'


def _pin(position, name, used):
    side, y = _place(position)
    yield f'<circle cx="{side * PIN_X}" cy="{y}" r="13" fill="{"#ffd84d" if used else "#fff"}" stroke-width="1"/>'
    yield _text(side * PIN_X, y + 5, position)
    yield _outwards(side, 44, y - 6 if used else y + 5, name, "#222" if used else "#777")


def diagram():
    names = header()
    positions = {name: position for position, name in names.items()}
    keys = {positions[f"GPIO{pin}"]: key for key, pin in Settings().pins().items()}
    height = TOP + ROW * len(names) // 2 + 30
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-WIDTH // 2} 0 {WIDTH} {height}" fill="none" stroke="#222"'
        ' stroke-width="2" font-family="sans-serif" font-size="14">',
        f'<rect x="{-WIDTH // 2}" width="{WIDTH}" height="{height}" fill="#fff" stroke="none"/>',
        _text(0, 30, "The header from above. Pin 1 is at the SD card's end, in the row away from the board's edge."),
        _text(0, height - 16, "Each resistor is 330 Ω. An LED's long leg points to the resistor."),
        f'<rect x="-36" y="{TOP - 20}" width="72" height="{ROW * len(names) // 2 + 6}" rx="6" fill="#eee"/>',
    ]
    for position, key in keys.items():
        lines += _circuit(position, key)
    for side in GROUND_PINS:
        lines += _ground(side, keys)
    for position, name in names.items():
        lines += _pin(position, name, position in keys or position in GROUND_PINS.values())
    return "\n".join([*lines, "</svg>\n"])


if __name__ == "__main__":
    PICTURE.write_text(diagram(), encoding="utf-8")
