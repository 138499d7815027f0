"""Each provider's stored records, their history, and the change stream."""
