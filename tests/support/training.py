"""A training run that is small enough for a test."""

SMALL = {"colours": 3, "top_value": 6, "tiles_each": 5, "points": "highest", "rack_order": "sorted", "target": 20}
