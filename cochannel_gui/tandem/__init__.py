"""The front end: the separator, pitch contours and simultaneous streams."""
