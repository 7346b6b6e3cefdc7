"""Rules and scores, with no drawing."""
