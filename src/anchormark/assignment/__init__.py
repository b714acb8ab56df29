"""The record of what people did, and the one function that assesses it."""
