"""What the batch tool does with one file, here or on a cluster's worker."""
import os
import sys
from pathlib import Path

# A build has the Python package beside its plugin.
sys.path += [str(Path(folder).absolute().parent / "python")
             for folder in os.environ.get("GST_PLUGIN_PATH", "").split(":") if folder]
try:
    import stills  # The package brings the plugin with it, for videos too.
    MISSING = None
except ImportError as error:
    MISSING = error.name

import media  # noqa: E402
import transcode  # noqa: E402


def check(chain: str) -> None:
    """A mistake in the chain is one error, not one for each file."""
    media.require_plugin()
    media.parse(f"fakesrc ! {chain} ! fakesink")


def convert(source: Path, chain: str, folder: Path, format: str | None) -> media.Result:
    kind = media.media_type(source)
    if not media.is_still(kind):
        return transcode.transcode(source, chain, folder)
    if MISSING:
        raise media.MediaError(f"pictures need the Python module {MISSING}; see docs/examples.md")
    return stills.convert(source, kind, chain, folder, format)
