"""The names and addresses by which this machine's neighbours know it."""

import socket
from ipaddress import ip_address

import ifaddr

# What home routers and multicast DNS add to a machine's name. No stranger can register these.
_HOME_DOMAINS = ("local", "lan", "home", "home.arpa", "localdomain", "internal", "fritz.box")
_VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vmnet", "vbox", "bridge", "tun", "utun")


def own_names() -> set[str]:
    full = socket.gethostname().lower()
    short = full.partition(".")[0]
    return {full, short, *(f"{short}.{domain}" for domain in _HOME_DOMAINS)}


def network_address(version: int = 4) -> str | None:
    """The address that a phone on the same network most likely reaches, as a URL writes it."""
    found = [
        (adapter.nice_name.startswith(_VIRTUAL_ADAPTERS), not address.is_private, order, address)
        for order, adapter in enumerate(ifaddr.get_adapters())
        for each in adapter.ips
        for address in [ip_address(each.ip if isinstance(each.ip, str) else each.ip[0])]
        if address.version == version and not (address.is_loopback or address.is_link_local)
    ]
    if not found:
        return None
    return str(min(found)[-1]) if version == 4 else f"[{min(found)[-1]}]"
