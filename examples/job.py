"""What the batch tool does with one file, here or on a cluster's worker."""
import os
import sys
from pathlib import Path

# A build has the Python package beside its plugin.
sys.path += [str(Path(folder).absolute().parent / "python")
             for folder in os.environ.get("GST_PLUGIN_PATH", "").split(":") if folder]
import gpufilters  # noqa: E402  It brings the plugin with it.

import media  # noqa: E402
import transcode  # noqa: E402

try:
    import stills
    MISSING = None
except ImportError as error:
    MISSING = error.name


def check(chain: str) -> None:
    """A mistake in the chain is one error, not one for each file."""
    try:
        gpufilters.Chain(chain).close()
    except gpufilters.Error as error:
        raise media.MediaError(str(error)) from None


def convert(source: Path, chain: str, folder: Path, format: str | None) -> media.Result:
    kind = media.media_type(source)
    if not media.is_still(kind):
        return transcode.transcode(source, kind, chain, folder)
    if MISSING:
        raise media.MediaError(f"pictures need the Python module {MISSING}; see docs/examples.md")
    return stills.convert(source, kind, chain, folder, format)
