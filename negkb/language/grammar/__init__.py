"""From the pieces of one cut of a sentence to a Question, or to the part that is unclear."""
