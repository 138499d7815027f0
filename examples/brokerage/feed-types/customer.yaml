name: customer
key: [customer_id]
fields:
  customer_id: {}
  last_name: {}
  email: {}
  phone: {}
  phone_extension: {}
  changed_at: {type: timestamp}
warehouse:
  dimensions:
    customer:
      attributes: {customer_id: overwrite, last_name: history, email: history, phone: overwrite}
      known_by: customer_id
      effective: changed_at
