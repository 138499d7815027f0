name: account
key: [account_id]
fields:
  account_id: {}
  customer_id: {}
  title: {}
  status: {values: [active, closed]}
  changed_at: {type: timestamp}
warehouse:
  dimensions:
    account:
      attributes: {account_id: overwrite, customer_id: overwrite, title: history, status: history}
      known_by: account_id
      effective: changed_at
