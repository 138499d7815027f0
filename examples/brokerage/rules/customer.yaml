provider: crm
feed_type: customer
zone: UTC
layouts:
  - name: actions
    format: xml
    mode: patch
    unchanged_if: empty
    each: Actions.Action[*]
    where: "@.ActionType == 'NEW' || @.ActionType == 'UPDCUST'"
    action: {from: ActionType, steps: [lookup: action]}
    fields:
      customer_id: Customer.C_ID
      last_name: Customer.LastName
      email: Customer.Email
      phone: Customer.Phone.Number
      phone_extension: Customer.Phone.Extension
      changed_at: ActionTS
lookups:
  action:
    values: {NEW: create, UPDCUST: update}
checks:
  - field: phone_extension
    when: "@.phone_extension != null"
    must: "@.phone != null"
    message: an extension needs a phone number
