name: s3
description: A routing service that answers in XML, leg by leg.
url: http://127.0.0.1:8090/s3
offers:
  route:
    query: {from: "{from_x},{from_y}", to: "{to_x},{to_y}"}
    format: xml
    answer:
      xslt: |
        <xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
          <xsl:output method="text"/>
          <xsl:template match="/route">
            {"service": "S3",
             "km": <xsl:value-of select="format-number(sum(leg/@km), '0.0')"/>,
             "minutes": <xsl:value-of select="format-number(sum(leg/@minutes), '0.0')"/>}
          </xsl:template>
        </xsl:stylesheet>
