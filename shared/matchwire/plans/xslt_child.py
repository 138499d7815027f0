"""Applies a stylesheet to a document; both come on standard input, with NUL between them.

It is a process of its own, since libxslt cannot be interrupted or held to a size in any other way.
"""

import resource
import sys

from lxml import etree

_MEMORY_BYTES = 2**30


def main(seconds: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    if sys.platform == "linux":  # macOS refuses this limit.
        resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_BYTES, _MEMORY_BYTES))
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    sheet, document = (etree.XML(part, parser) for part in sys.stdin.buffer.read().split(b"\0"))
    try:
        result = etree.XSLT(sheet, access_control=etree.XSLTAccessControl.DENY_ALL)(document)
    except etree.XSLTError as error:
        sys.exit(str(error))
    if result.getroot() is None:
        sys.stdout.buffer.write(str(result).encode())
    else:
        sys.stdout.buffer.write(etree.tostring(result.getroot(), encoding="utf-8"))


if __name__ == "__main__":
    main(int(sys.argv[1]))
