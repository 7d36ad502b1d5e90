"""Lets a compiler or a linter read several C++ sources as one, since most of its time goes to headers."""
import re
from collections.abc import Callable, Iterable
from pathlib import Path

LARGEST_GROUP = 16
# clang-format indents no namespace, so whatever a file declares for itself starts in the first column.
TYPE = re.compile(r"^(?:class|struct|union|enum(?: class)?|using|concept|#define) (?!namespace)(\w+)\b(?!::)",
                  re.MULTILINE)
FUNCTION_OR_VARIABLE = re.compile(r"^(?:\[\[.*?\]\] )?(?!namespace|using)\w[^=(\n]*?[ *&](\w+)(?: =|[({\[;])",
                                  re.MULTILINE)


def declared_names(source: Path) -> set[str]:
    text = source.read_text(encoding="utf-8")
    return {*TYPE.findall(text), *FUNCTION_OR_VARIABLE.findall(text)}


def groups_of(sources: Iterable[Path]) -> list[list[Path]]:
    """No two sources of a group declare the same name, which would clash or become an overload."""
    groups: list[tuple[list[Path], set[str]]] = []
    for source in sources:
        names = declared_names(source)
        for members, taken in groups:
            if len(members) < LARGEST_GROUP and not names & taken:
                members.append(source)
                taken |= names
                break
        else:
            groups.append(([source], names))
    return [members for members, _ in groups]


def passes_in_parts(group: list[Path], passes: Callable[[list[Path]], bool]) -> bool:
    """Halves a group for as long as it fails, so that only a source that fails alone counts."""
    if passes(group):
        return True
    half = len(group) // 2
    return half > 0 and all([passes_in_parts(group[:half], passes), passes_in_parts(group[half:], passes)])
