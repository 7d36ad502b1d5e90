"""What the demo and the batch tool share."""
import sys

from clips import EXAMPLES, Gst

sys.path.insert(0, str(EXAMPLES))
import media  # noqa: E402


class GrowingPipeline:
    """Gains an element just after the first search of it has begun, as with decodebin."""

    def __init__(self):
        self.pipeline = Gst.parse_launch("fakesrc name=source ! fakesink name=sink")

    def iterate_recurse(self):
        iterator = self.pipeline.iterate_recurse()
        if not self.pipeline.get_by_name("late"):
            self.pipeline.add(Gst.ElementFactory.make("identity", "late"))
        return iterator


def test_a_pipeline_that_grows_is_searched_again():
    assert sorted(each.name for each in media.elements_of(GrowingPipeline())) == ["late", "sink", "source"]
