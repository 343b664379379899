"""Look a student's table over for the traps of lesson 09, so that lesson 10 can give an honest number.

`study` puts the checks together. Where a table leaves the right protocol in doubt, they raise a `Question`.
"""
