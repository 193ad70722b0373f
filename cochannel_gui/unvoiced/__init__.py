"""Unvoiced speech: onset/offset segments and their assignment to talkers."""
