"""Everything that crosses the broker: topics, messages, the connection, the outbox and the door's side."""
