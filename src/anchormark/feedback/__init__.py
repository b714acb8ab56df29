"""What a student is told: the teacher's words and their own. Nothing is generated."""
