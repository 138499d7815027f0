name: gazetteer
description: A geocoder that knows house numbers, and answers in XML.
url: http://127.0.0.1:8090/gazetteer
offers:
  geocode:
    path: /{address}
    format: xml
    confidence: {from: place.percent, steps: [multiply: 0.01]}
    answer:
      fields:
        x: {from: place.x, steps: [as: decimal]}
        y: {from: place.y, steps: [as: decimal]}
