provider: bookstore
feed_type: sale
layouts:
  - name: export
    format: table
    each: "[*]"
    complete: true
    fields:
      sale_id: sale_id
      book_id: book_id
      store_id: store_id
      time_id: time_id
      quantity: quantity
      amount: amount
