name: atlas
description: A geocoder that knows streets, but not house numbers.
url: http://127.0.0.1:8090/atlas
offers:
  geocode:
    query: {q: "{address}"}
    checks: $.hits[0]
    confidence: hits[0].score
    answer:
      fields: {x: "hits[0].east", y: "hits[0].north"}
