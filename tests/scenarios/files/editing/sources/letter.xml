<office:automatic-styles>
  <style:page-layout style:name="page"/>
  <style:style style:name="bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
</office:automatic-styles>
<office:master-styles>
  <style:master-page style:name="Standard" style:page-layout-name="page">
    <style:header><text:p>Header of {{client}}</text:p></style:header>
    <style:footer><text:p>Footer of {{client}}</text:p></style:footer>
  </style:master-page>
</office:master-styles>
<office:body><office:text>
  <text:p>Dear <text:span text:style-name="bold">{{cli</text:span>ent}}, welcome.</text:p>
  <text:p>The cat chased the dog in the catalogue.<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body><text:p>Note on {{client}}</text:p></text:note-body></text:note></text:p>
  <text:p>The buyer’s café: 請求書 مرحبا</text:p>
  <text:p>{{address}}</text:p>
  <text:p>Old<text:tab/>tabbed<text:line-break/>lines end</text:p>
  <table:table>
    <table:table-column/>
    <table:table-row><table:table-cell><text:p>Cell of {{client}}</text:p></table:table-cell></table:table-row>
  </table:table>
  <text:p><draw:frame text:anchor-type="as-char" svg:width="4in" svg:height="0.5in"><draw:text-box><text:p>Box of {{client}}</text:p></draw:text-box></draw:frame></text:p>
  <text:p><draw:frame text:anchor-type="as-char" svg:width="1in" svg:height="1in">PICTURE</draw:frame></text:p>
</office:text></office:body>
