"""Where phones find the page. The system is asked for its own addresses; nothing is sent."""

from __future__ import annotations

import socket
from ipaddress import IPv4Address

import psutil

HOTSPOT_ADDRESS = "10.42.0.1"  # as the installer sets it up
# No phone is on these: containers and virtual machines, as Linux, macOS and Windows name them.
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr", "vmnet", "vboxnet", "VMware", "VirtualBox")
# A phone is seldom on these: tunnels, and bridges that mostly serve virtual machines.
UNLIKELY_INTERFACES = ("tun", "utun", "wg", "tailscale", "bridge", "vEthernet")


def page_addresses(port: int) -> list[str]:
    """By number first, since not every phone resolves a .local name."""
    hosts = [*own_addresses(), f"{socket.gethostname().partition('.')[0].lower()}.local"]
    return [f"http://{host}{'' if port == 80 else f':{port}'}/" for host in hosts]


def own_addresses() -> list[str]:
    """The IPv4 addresses of the connected networks, the likeliest first: that one goes into the QR code."""
    connected = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name, IPv4Address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        if name in connected and not name.startswith(VIRTUAL_INTERFACES)
        for entry in entries
        if entry.family == socket.AF_INET
    ]
    found.sort(key=lambda one: one[0].startswith(UNLIKELY_INTERFACES) or one[1].is_link_local)
    return [str(address) for _, address in found if not address.is_loopback]
