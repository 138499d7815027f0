name: s1
description: A routing service that answers in kilometres and minutes.
url: http://127.0.0.1:8090/s1
offers:
  route:
    query: {from: "{from_x},{from_y}", to: "{to_x},{to_y}"}
    answer:
      fields: {service: {value: S1}, km: km, minutes: minutes}
