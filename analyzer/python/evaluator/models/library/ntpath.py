"""Model of `ntpath`."""

from . import host

globals().update(vars(host.model("os.path")))
