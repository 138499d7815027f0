provider: bookstore
feed_type: store
layouts:
  - name: export
    format: table
    each: "[*]"
    complete: true
    fields:
      store_id: store_id
      name: name
      city: city
      floor_area: floor_area
