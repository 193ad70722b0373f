"""The `.cochannel` project file. docs/formats.md describes it."""
