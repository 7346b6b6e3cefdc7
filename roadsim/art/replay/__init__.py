"""A run as a web page. Python decides what every sprite is, and player.js only places them."""

from typing import Final

PAGE_SUFFIXES: Final = (".html", ".htm")
