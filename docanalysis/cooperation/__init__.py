"""The loop between the font recogniser and the mono-font reader, and what it learns of a document."""
