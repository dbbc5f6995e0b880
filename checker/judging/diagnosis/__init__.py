"""Says what kind of mistake a wrong answer shows, from its values alone."""
