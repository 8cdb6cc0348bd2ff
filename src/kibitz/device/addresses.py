"""Where phones find the page. The kernel is asked for its own addresses; nothing is sent."""

from __future__ import annotations

import errno
import fcntl
import socket
import struct
import sys

# From linux/sockios.h and linux/if.h
SIOCGIFFLAGS, SIOCGIFADDR = 0x8913, 0x8915
IFF_LOOPBACK, IFF_RUNNING = 0x8, 0x40
IFREQ = struct.Struct("16s24x")  # the interface's name, then room for the answer
IFREQ_FLAGS = struct.Struct("16xH")
IFREQ_ADDRESS = struct.Struct("20x4s")

HOTSPOT_ADDRESS = "10.42.0.1"  # as the installer sets it up
VIRTUAL_INTERFACES = ("docker", "br-", "veth", "virbr")  # no phone is on these


def page_addresses(port: int) -> list[str]:
    """By number first, since not every phone resolves a .local name."""
    hosts = [*own_addresses(), f"{socket.gethostname().partition('.')[0].lower()}.local"]
    return [f"http://{host}{'' if port == 80 else f':{port}'}/" for host in hosts]


def own_addresses() -> list[str]:
    """The IPv4 address of each connected network."""
    if sys.platform != "linux":
        return []
    names = [name for _, name in socket.if_nameindex() if not name.startswith(VIRTUAL_INTERFACES)]
    return [address for name in names if (address := _address_of(name))]


def _address_of(interface: str) -> str | None:
    request = IFREQ.pack(interface.encode())
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        try:
            (flags,) = IFREQ_FLAGS.unpack_from(fcntl.ioctl(handle, SIOCGIFFLAGS, request))
            (address,) = IFREQ_ADDRESS.unpack_from(fcntl.ioctl(handle, SIOCGIFADDR, request))
        except OSError as error:
            if error.errno in (errno.EADDRNOTAVAIL, errno.ENODEV):  # it has no address, or has just gone
                return None
            raise
    return socket.inet_ntoa(address) if flags & IFF_RUNNING and not flags & IFF_LOOPBACK else None
