"""Tables that span nodes: invites, the host's room and a joiner's link to it."""
