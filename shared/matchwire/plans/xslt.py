"""XSLT that can reach no file and no network, and is held to a time and a size."""

import asyncio
import os
import sys
from subprocess import run
from threading import Semaphore

from lxml import etree

from matchwire import formats
from matchwire.definitions import DefinitionError
from matchwire.plans import xslt_child
from matchwire.plans.expressions import TaskError

CPU_SECONDS = 5
_XSL = "{http://www.w3.org/1999/XSL/Transform}"
_children = Semaphore(min(4, os.cpu_count() or 1))


class Stylesheet:
    def __init__(self, text: str) -> None:
        """Raises DefinitionError."""
        parser = etree.XMLParser(encoding="utf-8", resolve_entities=False)
        try:
            root = etree.XML(text.strip().encode(), parser)
            if root.getroottree().docinfo.doctype:
                raise DefinitionError("a stylesheet cannot have a DOCTYPE")
            # These two are read while compiling, where the access control does not reach.
            if list(root.iter(f"{_XSL}include", f"{_XSL}import")):
                raise DefinitionError("a stylesheet cannot include or import another")
            etree.XSLT(root, access_control=etree.XSLTAccessControl.DENY_ALL)
        except (etree.XMLSyntaxError, etree.XSLTError) as error:
            raise DefinitionError(f"not an XSLT 1.0 stylesheet: {error}") from None
        self._text = etree.tostring(root, encoding="utf-8")

    async def apply(self, xml: bytes) -> bytes:
        """Raises TaskError."""
        return await asyncio.to_thread(self._apply, xml)

    def _apply(self, xml: bytes) -> bytes:
        with _children:
            child = run(
                [sys.executable, "-P", xslt_child.__file__, str(CPU_SECONDS)],
                input=self._text + b"\0" + xml,
                capture_output=True,
                env={},
            )
        if child.returncode < 0:
            raise TaskError(f"the stylesheet worked for more than {CPU_SECONDS}s")
        if child.returncode:
            reason = child.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise TaskError(f"the stylesheet failed: {reason[:300]}")
        if len(child.stdout) > formats.MAX_DOCUMENT_BYTES:
            raise TaskError("the stylesheet's result is larger than a document can be")
        return child.stdout
