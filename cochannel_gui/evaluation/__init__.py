"""Evaluation against clean sources: ideal masks, metrics, the BM baseline and the tables."""
