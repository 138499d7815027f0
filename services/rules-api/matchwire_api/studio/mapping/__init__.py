"""The mapper's logic, with no widgets and no HTTP.

Rules are kept as plain data, and an edit touches only the part that it is about. So whatever the
forms cannot show stays as it was written.
"""
