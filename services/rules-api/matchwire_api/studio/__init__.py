"""The studio: Matchwire's web app, served under /studio.

A module in `pages` adds itself with `frame.page`. It reads and changes things only through its
`Session`, which calls the HTTP API with the user's key, so each action checks the login and the
role afresh. A `UserError` that a handler lets through is shown to the user. Pages are built from
`widgets` and `dialogs`, and styled by every sheet in `static`; there is no Tailwind.

Users' text goes in as text, or as `element.props[name] = value`: never into `ui.html`,
`ui.markdown` or a string for `.props()`.
"""
