"""Furnished levels made from kits, with what their construction makes true."""
