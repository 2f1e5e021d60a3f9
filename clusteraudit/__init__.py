"""Find out which axioms and properties a clustering algorithm really has."""
