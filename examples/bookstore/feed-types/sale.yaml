name: sale
description: Copies of one book, sold together
key: [sale_id]
fields:
  sale_id: {}
  book_id: {mandatory: true}
  store_id: {mandatory: true}
  time_id: {mandatory: true}
  quantity: {type: integer}
  amount: {type: decimal}
