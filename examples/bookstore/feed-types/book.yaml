name: book
description: A title in the catalogue
key: [book_id]
fields:
  book_id: {}
  title: {mandatory: true}
  author: {}
  genre: {}
  list_price: {type: decimal}
