"""English as people type it and as recognisers give it. Pure functions, shared by recall and learning."""
