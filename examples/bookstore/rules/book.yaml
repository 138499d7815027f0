provider: bookstore
feed_type: book
layouts:
  - name: export
    format: table
    each: "[*]"
    complete: true
    fields:
      book_id: book_id
      title: title
      author: author
      genre: genre
      list_price: list_price
