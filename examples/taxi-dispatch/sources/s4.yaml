name: s4
description: A routing service that takes its question as a POST.
url: http://127.0.0.1:8090/s4
offers:
  route:
    body: {stops: [["{from_x}", "{from_y}"], ["{to_x}", "{to_y}"]]}
    answer:
      fields: {service: {value: S4}, km: length, minutes: duration}
