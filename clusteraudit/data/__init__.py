"""The user's data: one reader per format, the rules that tell its kind, and conversions."""
