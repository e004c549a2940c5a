"""The evaluator: from what a player knows, each seat's chance of the game and its points in the round."""
