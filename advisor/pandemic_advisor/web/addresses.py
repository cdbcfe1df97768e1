"""Where the phones can reach this computer, found by listing its interfaces: nothing is connected to."""

import errno
import re
import socket
from contextlib import ExitStack
from ipaddress import IPv4Address, IPv4Network

import ifaddr

from pandemic_data.errors import PandemicError

LOOPBACK = "127.0.0.1"
EVERY_ADDRESS = "0.0.0.0"

# Containers, virtual machines and tunnels, as Linux, macOS and Windows name their interfaces.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|lxc|lxd|cni|vmnet|vboxnet|u?tun|tap|wg|zt|ppp)"
    r"|virtual|vmware|hyper-v|vpn|tailscale|wireguard",
    re.IGNORECASE,
)
_HOME_NETWORKS = tuple(map(IPv4Network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))


def local_addresses() -> list[str]:
    """The addresses that a phone on the same network could use, likeliest first. Never empty.

    A public address is left out if there is a private one, so that the page stays off the internet.
    """
    ranked: list[tuple[bool, int, IPv4Address]] = []
    for adapter in ifaddr.get_adapters():
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                rank = next(
                    (i for i, net in enumerate(_HOME_NETWORKS) if address in net), len(_HOME_NETWORKS)
                )
                ranked.append((bool(_VIRTUAL.search(adapter.nice_name)), rank, address))
    if not ranked:
        return [LOOPBACK]
    ranked.sort()
    virtual, _, best = ranked[0]
    return [str(ip) for v, _, ip in ranked if v == virtual and ip.is_private == best.is_private]


def listen(hosts: list[str], port: int) -> list[socket.socket]:
    """A listening socket on each host. With port 0 the system picks a free one for each."""
    with ExitStack() as opened:
        sockets = [opened.enter_context(_listen(host, port)) for host in hosts]
        opened.pop_all()
    return sockets


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, ValueError, TypeError) as error:
        why = f"{host} is not an address of this computer."
        if isinstance(error, OSError) and error.errno in (errno.EADDRINUSE, errno.EACCES):
            why = f"Port {port} is taken or not allowed: choose another with --port."
        raise PandemicError(f"The page cannot be shared. {why}") from None


def origins(listening: socket.socket) -> list[str]:
    """How a browser names this socket."""
    host, port = listening.getsockname()[:2]
    hosts = local_addresses() if host == EVERY_ADDRESS else [f"[{host}]" if ":" in host else host]
    return [f"http://{each}:{port}" for each in hosts]
