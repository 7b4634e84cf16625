"""``leakbound studio``: a page in the browser that takes a table from its file to a release.

`_command` starts a server. `_server` hands each request to `_desk`, which holds all that the page
shows. The desk has tasks done by `work`, in a process of its own, so that any task can be stopped.
"""
