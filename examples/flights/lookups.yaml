lookups:
  country:
    description: A code that is not listed goes to review.
    values: {PRT: Portugal, ESP: Spain, FRA: France, Portugal: Portugal, Spain: Spain, France: France}
