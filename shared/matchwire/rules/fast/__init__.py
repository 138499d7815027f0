"""A second compilation of a layout, for documents that hold no surprise.

The careful function walks generic nodes through helpers. This one knows at compile time where
each value stands, so it is plain loops over local variables. A rule that it has no way to write
is compiled carefully in its place, and a document that breaks one of its assumptions raises
`Surprise` and is mapped by the careful function. Both always give the same result.
"""
