"""The readers: the line network, Tesseract, and the mono-font reader."""
