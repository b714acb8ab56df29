"""Stage 1: files as people save them, read into rows and documents."""
