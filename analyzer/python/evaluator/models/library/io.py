"""Model of `io`."""

from . import host

open = open_code = host.model("builtins").open
