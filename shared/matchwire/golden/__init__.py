"""What the conciliate service and the API share: tables, priority rules, merge and split."""
