"""Many pages on many workers, with the same result for any number of them."""
