"""The course's matplotlib style, and charts that several lessons share."""
