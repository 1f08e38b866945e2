"""Commands about theories and dictionaries."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cantosteno.cli.shared import options
from cantosteno.errors import CantostenoError

app = Typer()
dictionary_app = Typer(help="Check and convert dictionaries.", no_args_is_help=True)

DictionaryFile = Annotated[Path, Argument(help="Plover JSON, or RTF/CRE.", show_default=False)]
English = Annotated[bool, Option("--english", help="It is an English dictionary.")]
DictionaryEncoding = Annotated[
    str | None, Option("--encoding", help="For a file that does not say, such as big5hkscs.")
]


@app.command()
def special_codes(theory: options.TheoryName = "default") -> None:
    """List the special codes: character, syllable and stroke. This also checks a theory."""
    from cantosteno.lexicon.theory import Theory

    loaded = Theory.load(theory)
    for character, syllable, chord in loaded.special_codes:
        print(character, syllable, loaded.layout.format(chord), sep="\t")


@app.command()
def lookup(
    text: Annotated[list[str], Argument(show_default=False)],
    theory: options.TheoryName = "default",
    dictionary: options.DictionaryFiles = None,
    english: options.EnglishFiles = None,
) -> None:
    """Give the fewest strokes for some text: each piece of it, a TAB, and its outline."""
    from cantosteno.lexicon.readings import Readings
    from cantosteno.lexicon.theory import Theory
    from cantosteno.lexicon.writing import StrokeWriter

    loaded = Theory.load(theory)
    pen = StrokeWriter(loaded, Readings.shipped(), options.load_stack(loaded, dictionary, english))
    notation = loaded.layout.notation_of
    for piece, (first, *rest), in_english in pen.outlines(" ".join(" ".join(text).split())):
        outline = [notation(first), *map(str if in_english else notation, rest)]
        print(piece, "/".join(outline), sep="\t")


@dictionary_app.command()
def check(
    file: DictionaryFile,
    english: English = False,
    theory: options.TheoryName = "default",
    encoding: DictionaryEncoding = None,
) -> None:
    """List each entry that cannot be used or that clashes with the theory, and why."""
    from cantosteno.lexicon.dictionaries.loading import shelve
    from cantosteno.lexicon.theory import Theory

    dictionary = shelve(file, "english" if english else "job", Theory.load(theory), encoding)
    sys.stdout.writelines(f"{problem}\n" for problem in dictionary.problems)
    print(
        f"{len(dictionary.entries):,} usable entries, {len(dictionary.problems):,} listed",
        file=sys.stderr,
    )


@dictionary_app.command()
def convert(
    file: DictionaryFile,
    output: Annotated[Path, Argument(help="A new .json or .rtf file.", show_default=False)],
    english: English = False,
    theory: options.TheoryName = "default",
    encoding: DictionaryEncoding = None,
) -> None:
    """Write a dictionary's usable entries to a new file, and list those that are left out."""
    from cantosteno.lexicon.dictionaries.dictionary import load_dictionary, save_dictionary
    from cantosteno.lexicon.dictionaries.stack import layout_for
    from cantosteno.lexicon.theory import Theory

    if output.exists():
        raise CantostenoError(f"{output} exists, and a dictionary is never written over")
    layout = layout_for("english" if english else "job", Theory.load(theory))
    dictionary = load_dictionary(file, layout, encoding)
    save_dictionary(dictionary.entries, output)
    sys.stdout.writelines(f"{problem}\n" for problem in dictionary.problems)
    print(f"Wrote {len(dictionary.entries):,} entries to {output}", file=sys.stderr)
