"""Agreement with human raters, under every protocol that the docs report."""
