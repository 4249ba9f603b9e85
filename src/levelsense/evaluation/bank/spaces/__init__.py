"""Buildings, caves and platforms, whose rooms, openings and routes are known."""
