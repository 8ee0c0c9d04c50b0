"""Just enough English grammar to find the subject, tense and stance of each clause, with or without punctuation."""
