<office:automatic-styles>
  <number:number-style style:name="cents"><number:number number:decimal-places="2" number:min-integer-digits="1"/></number:number-style>
  <style:style style:name="money" style:family="table-cell" style:data-style-name="cents">
    <style:text-properties fo:font-weight="bold"/>
  </style:style>
</office:automatic-styles>
<office:body><office:spreadsheet>
  <table:table table:name="Orders">
    <table:table-row>
      <table:table-cell><text:p>Item</text:p></table:table-cell>
      <table:table-cell><text:p>Price</text:p></table:table-cell>
      <table:table-cell><text:p>Double</text:p></table:table-cell>
    </table:table-row>
    <table:table-row>
      <table:table-cell><text:p>Thé</text:p></table:table-cell>
      <table:table-cell table:style-name="money" office:value-type="float" office:value="4"/>
      <table:table-cell table:formula="of:=[.B2]*2"/>
    </table:table-row>
    <table:table-row>
      <table:table-cell><text:p>緑茶</text:p></table:table-cell>
      <table:table-cell table:style-name="money" office:value-type="float" office:value="5"/>
      <table:table-cell table:formula="of:=[.B3]*2"/>
    </table:table-row>
    <table:table-row>
      <table:table-cell><text:p>شاي</text:p></table:table-cell>
      <table:table-cell table:style-name="money" office:value-type="float" office:value="6"/>
      <table:table-cell table:formula="of:=[.B4]*2"/>
    </table:table-row>
    <table:table-row>
      <table:table-cell/>
    </table:table-row>
    <table:table-row>
      <table:table-cell table:number-columns-spanned="2"><text:p>Merged</text:p></table:table-cell>
      <table:covered-table-cell/>
    </table:table-row>
  </table:table>
  <table:table table:name="Größe 合計">
    <table:table-row>
      <table:table-cell table:formula="of:=[.B1]+1"/>
      <table:table-cell table:formula="of:=SUM([$Orders.B2:.B4])"/>
      <table:table-cell table:formula="of:=first*10"/>
      <table:table-cell table:formula="of:=LEN([$Orders.A4])"/>
    </table:table-row>
    <table:table-row>
      <table:table-cell table:formula="of:=[$Orders.B2:.B3]*3" table:number-matrix-columns-spanned="1" table:number-matrix-rows-spanned="2"/>
    </table:table-row>
    <table:table-row>
      <table:table-cell/>
    </table:table-row>
  </table:table>
  <table:table table:name="Chart">
    <table:shapes>
      <draw:frame svg:x="0in" svg:y="3in" svg:width="1in" svg:height="1in">PICTURE</draw:frame>
      <draw:frame svg:x="2in" svg:y="0in" svg:width="4in" svg:height="3in"><draw:object>
        <office:document office:mimetype="application/vnd.oasis.opendocument.chart"><office:body><office:chart>
          <chart:chart chart:class="chart:bar"><chart:plot-area>
            <chart:series chart:values-cell-range-address="Orders.B2:Orders.B4"/>
          </chart:plot-area></chart:chart>
        </office:chart></office:body></office:document>
      </draw:object></draw:frame>
    </table:shapes>
    <table:table-row>
      <table:table-cell table:formula="of:=1+1"/>
    </table:table-row>
  </table:table>
  <table:named-expressions>
    <table:named-range table:name="first" table:base-cell-address="$Orders.$A$1" table:cell-range-address="$Orders.$B$2"/>
  </table:named-expressions>
  <table:database-ranges>
    <table:database-range table:name="Teas" table:target-range-address="Orders.A1:Orders.C4" table:display-filter-buttons="true"/>
  </table:database-ranges>
</office:spreadsheet></office:body>
