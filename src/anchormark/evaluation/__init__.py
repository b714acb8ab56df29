"""How well marks agree with people, and how fairly."""
