<office:automatic-styles>
  <style:style style:name="next" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/></style:style>
</office:automatic-styles>
<office:body><office:text>
  <text:h text:outline-level="1">Größe</text:h>
  <text:p><text:a xlink:href="#far">Onward</text:a> <text:a xlink:href="https://example.com/terms">Terms</text:a></text:p>
  <text:h text:outline-level="1" text:style-name="next">請求書</text:h>
  <text:p><draw:frame text:anchor-type="as-char" svg:width="1in" svg:height="1in">PICTURE</draw:frame></text:p>
  <text:h text:outline-level="2" text:style-name="next"><text:bookmark text:name="far"/>Third</text:h>
  <text:p>مرحبا</text:p>
  <text:h text:outline-level="1" text:style-name="next">Fourth</text:h>
</office:text></office:body>
