priority: [operations, gate-desk]
fields:
  passengers: {priority: [gate-desk]}  # The gate counts who boards, and operations who has booked.
