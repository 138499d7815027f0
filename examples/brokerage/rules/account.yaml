provider: crm
feed_type: account
zone: UTC
layouts:
  - name: actions
    format: xml
    mode: patch
    unchanged_if: empty
    each: Actions.Action[*].Customer.Account[*]
    where: "^^.ActionType != 'UPDCUST'"
    action: {from: ^^.ActionType, steps: [lookup: action]}
    fields:
      account_id: CA_ID
      customer_id: ^.C_ID
      title: Title
      status: {from: ^^.ActionType, steps: [lookup: status]}
      changed_at: ^^.ActionTS
lookups:
  action:
    values: {NEW: create, ADDACCT: create, UPDACCT: update, CLOSEACCT: update}
  status:
    values: {NEW: active, ADDACCT: active, UPDACCT: active, CLOSEACCT: closed}
