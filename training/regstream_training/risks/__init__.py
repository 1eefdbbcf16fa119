"""Trains the encoder and the ranker that map a provision to the risks in a register."""
