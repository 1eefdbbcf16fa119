"""Trains the classifiers of the identifiers blocks, graphseg and sentence."""
