"""The scripts that make the bundled data."""
