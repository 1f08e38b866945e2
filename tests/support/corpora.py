"""Lays out a small folder of training data."""

import lzma


def write_corpora(folder, files):
    """`files` has each name's lines. A line that is not a string is a row of columns."""
    for name, lines in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        rows = (line if isinstance(line, str) else "\t".join(line) for line in lines)
        content = "".join(f"{row}\n" for row in rows).encode()
        path.write_bytes(lzma.compress(content) if path.suffix == ".xz" else content)
