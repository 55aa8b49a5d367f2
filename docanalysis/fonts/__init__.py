"""Faces, their catalogue, glyph descriptors and the omni-char font recogniser."""
