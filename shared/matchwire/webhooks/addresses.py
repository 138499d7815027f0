"""Which addresses a webhook may be sent to, so that it is no way into a private network."""

from collections.abc import Collection, Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

Networks = Collection[IPv4Network | IPv6Network]

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")


class AddressNotAllowedError(ConnectionError):
    def __init__(self, address: str) -> None:
        super().__init__(
            f"{address} is not a public address; "
            "to allow it, add its network to MATCHWIRE_WEBHOOK_NETWORKS"
        )


def allowed_addresses(addresses: Sequence[str], allowed: Networks) -> list[str]:
    """Those of a host's IP addresses that are public, or in an allowed network.

    Raises AddressNotAllowedError if that leaves none, and ValueError for what is no IP address.
    """

    def is_allowed(text: str) -> bool:
        address = _destination(ip_address(text))
        return _is_public(address) or any(address in network for network in allowed)

    if not (usable := list(filter(is_allowed, addresses))):
        raise AddressNotAllowedError(addresses[0])
    return usable


def _destination(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Some IPv6 addresses are a way to reach the IPv4 address inside them."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast
