"""The welfare check: its examples, the script that trains it, and its benchmark."""
