"""Batch jobs over many files: separation, mixing and evaluation."""
