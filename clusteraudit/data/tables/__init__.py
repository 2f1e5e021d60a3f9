"""From rows of cells, as people save them, to a table of numbers with its header."""
