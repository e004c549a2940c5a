"""Looking into Python code and objects: whose they are, what they hold, and how to digest and pickle them."""
