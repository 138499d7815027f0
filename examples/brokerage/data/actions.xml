<?xml version="1.0" encoding="UTF-8"?>
<Actions>
  <Action ActionType="NEW" ActionTS="2007-07-01T09:00:00">
    <Customer C_ID="956">
      <LastName>XXX</LastName>
      <Email>X@X.X</Email>
      <Phone><Number>555-0101</Number><Extension>12</Extension></Phone>
      <Account CA_ID="3001"><Title>Savings</Title></Account>
    </Customer>
  </Action>
  <Action ActionType="NEW" ActionTS="2007-07-02T10:30:00">
    <Customer C_ID="957">
      <LastName>Marlin</LastName>
      <Email>marlin@example.com</Email>
      <Phone><Number/><Extension>44</Extension></Phone>
      <Account CA_ID="3003"><Title>Pension</Title></Account>
    </Customer>
  </Action>
  <Action ActionType="UPDCUST" ActionTS="2007-07-07T04:28:56">
    <Customer C_ID="956"><LastName/><Email>Y@Y.Y</Email></Customer>
  </Action>
  <Action ActionType="ADDACCT" ActionTS="2007-08-01T12:00:00">
    <Customer C_ID="956"><Account CA_ID="3002"><Title>Trading</Title></Account></Customer>
  </Action>
  <Action ActionType="UPDACCT" ActionTS="2007-08-15T12:00:00">
    <Customer C_ID="956"><Account CA_ID="3002"><Title>Day trading</Title></Account></Customer>
  </Action>
  <Action ActionType="UPDCUST" ActionTS="2007-09-01T16:45:00">
    <Customer C_ID="956"><LastName>YYY</LastName><Email/></Customer>
  </Action>
</Actions>
