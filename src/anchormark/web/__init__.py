"""The local web app: a thin shell over the same functions as the command line."""
