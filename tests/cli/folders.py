"""What results folders hold."""

import re


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def as_version_0_1(folder):
    """Its records named the folders of series rather than their frames, and said nothing of a sweep's values."""
    for record in folder.rglob(".lbmsim"):
        text = re.sub(r'\nframes "([^/]*)/.*', r'\nfile "\1"', record.read_text())
        lines = [line for line in text.split("\n") if not line.startswith(("released ", "point ", "value "))]
        record.write_text("\n".join(dict.fromkeys(lines)))
