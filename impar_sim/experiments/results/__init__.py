"""What experiments return, and how it is stored."""
