"""Model files and workspaces: their explicit schemas, and their migrations."""
