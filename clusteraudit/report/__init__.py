"""Reports: pure functions of the results, one file per format."""
