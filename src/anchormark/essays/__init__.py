"""Stage 2: essays, with their ids, their cleaned text and the scale they are marked on."""
