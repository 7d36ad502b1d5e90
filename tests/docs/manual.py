"""Finds the commands, listings and tables in the manual."""
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def commands(page):
    """The commands in the page's `sh` blocks, each on one line and without its comment."""
    blocks = re.findall(r"^ *```sh\n(.*?)^ *```", page.read_text(), re.MULTILINE | re.DOTALL)
    lines = "".join(blocks).replace("\\\n", " ").splitlines()
    return [command for line in lines if (command := re.sub(r"(^| )#.*", "", line).strip())]


def launch_commands(page):
    return [command for command in commands(page) if "gst-launch-1.0" in command]


def command(name, start):
    """The page's first command that starts so."""
    return next(command for command in commands(ROOT / "docs" / name) if command.startswith(start))


def prose(page):
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(), flags=re.MULTILINE | re.DOTALL)


def listings(name, language):
    text = (ROOT / "docs" / name).read_text()
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def listed_files(name):
    """Maps each path that introduces a code block on a page to that block."""
    text = (ROOT / "docs" / name).read_text()
    return dict(re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", text, re.MULTILINE | re.DOTALL))


def property_table(name):
    """Maps each property in a page's table to its Values and Default cells, without backticks."""
    section = (ROOT / "docs" / name).read_text().split("\n## Properties\n")[1].split("\n## ")[0]
    rows = [line.replace("`", "").split("|") for line in section.splitlines() if line.startswith("| `")]
    return {row[1].strip(): (row[2].strip(), row[3].strip()) for row in rows}
