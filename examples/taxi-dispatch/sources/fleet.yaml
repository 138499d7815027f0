name: fleet
description: The company's own list of taxis.
url: http://127.0.0.1:8090/fleet
offers:
  list_taxis:
    path: /taxis
    answer: {from: $.taxis}
