"""Grade submitted/ into autograded/ and the gradebook."""
