"""`serve --model`: a saved model behind an HTTP API, for other programs."""
