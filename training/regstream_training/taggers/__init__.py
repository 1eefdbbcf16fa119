"""Trains the annotators' two small taggers: spans (sentences and references) and headings. See docs/annotators.md."""
