name: s2
description: A routing service that answers in metres and hours.
url: http://127.0.0.1:8090/s2
offers:
  route:
    query: {from: "{from_x},{from_y}", to: "{to_x},{to_y}"}
    checks: $.status == 'OK'
    answer:
      fields:
        service: {value: S2}
        km: {from: route.metres, steps: [multiply: 0.001, round: 1]}
        minutes: {from: route.hours, steps: [multiply: 60, round: 1]}
