name: store
description: A shop
key: [store_id]
fields:
  store_id: {}
  name: {mandatory: true}
  city: {}
  floor_area: {type: integer}
