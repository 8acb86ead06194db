"""Rebuilds the shipped word, place and WordNet tables: `python -m topkcrawler.training.shipped --help`."""

import argparse
import sys
from pathlib import Path

import nltk
from nltk.corpus import opinion_lexicon, wordnet

from topkcrawler.errors import TopKError
from topkcrawler.knowledge.lexicon import WORDS_FILE
from topkcrawler.knowledge.places import PLACES_FILE
from topkcrawler.knowledge.wordnet import WORDNET_FILE
from topkcrawler.training.knowledge.place_table import write_places
from topkcrawler.training.knowledge.word_table import write_words
from topkcrawler.training.knowledge.wordnet_table import write_wordnet


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the word, place and WordNet tables.")
    parser.add_argument("--nltk-data", type=Path, required=True, help="the folder of NLTK's data")
    parser.add_argument("--output", type=Path, required=True, help="the folder to write to")
    args = parser.parse_args()
    nltk.data.path[:] = [str(args.nltk_data.resolve())]
    try:
        wordnet.ensure_loaded()
        opinion_lexicon.ensure_loaded()
    except (LookupError, PermissionError) as error:
        sys.exit(f"{error}\nerror: NLTK cannot read its data in {args.nltk_data}. See docs/training.md.")
    try:
        write_words(wordnet, opinion_lexicon.words(), args.nltk_data, args.output / WORDS_FILE)
        write_places(wordnet, args.output / PLACES_FILE)
        write_wordnet(wordnet, args.output / WORDNET_FILE)
    except (TopKError, OSError) as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
