"""Reports that are one HTML file, which runs no script and loads nothing."""
