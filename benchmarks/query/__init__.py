"""What each query of the query API costs, as the golden data grows tenfold."""
