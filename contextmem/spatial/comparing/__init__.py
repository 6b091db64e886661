"""How do settings differ? The Compare page."""
