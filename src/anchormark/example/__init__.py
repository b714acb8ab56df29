"""An example class. Its essays are model-written and its marks model-labelled."""

from pathlib import Path

CLASS_FILE = Path(__file__).with_name("class.csv")
SCALE = "1:6"
PROMPT = "Should the school day start later? Write to your head teacher with your view."
