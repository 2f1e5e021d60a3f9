"""One audit from request to results: load, survey the subject, search each law, and compare findings."""
