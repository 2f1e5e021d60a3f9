"""Clustering quality measures, and their audit against the axioms of Ackerman and Ben-David (2008)."""
