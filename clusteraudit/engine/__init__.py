"""Generated inputs, the search, the judge and the shrinker. Nothing here prints."""
