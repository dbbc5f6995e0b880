"""From a class's submissions to its marks."""
