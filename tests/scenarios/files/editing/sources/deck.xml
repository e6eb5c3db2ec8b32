<office:automatic-styles>
  <style:style style:name="bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
  <style:style style:name="notes" style:family="presentation"/>
  <style:style style:name="green" style:family="graphic">
    <style:graphic-properties draw:fill="solid" draw:fill-color="#22aa55"/>
  </style:style>
</office:automatic-styles>
<office:body><office:presentation>
  <draw:page>
    <draw:frame presentation:class="title" svg:x="1in" svg:y="0.5in" svg:width="8in" svg:height="1in">
      <draw:text-box><text:p>Offer for <text:span text:style-name="bold">{{cli</text:span>ent}} Größe</text:p></draw:text-box>
    </draw:frame>
    <draw:frame svg:x="1in" svg:y="2in" svg:width="5in" svg:height="1in">
      <draw:text-box><text:p>四半期 &lt;script&gt;</text:p><text:p>مرحبا</text:p><text:p>{{address}}</text:p></draw:text-box>
    </draw:frame>
    <draw:frame svg:x="7in" svg:y="2in" svg:width="2in" svg:height="1.5in">PICTURE</draw:frame>
    <draw:ellipse draw:style-name="green" svg:x="7in" svg:y="4in" svg:width="1in" svg:height="1in"/>
    <presentation:notes>
      <draw:frame presentation:class="notes" presentation:style-name="notes" svg:x="1in" svg:y="5in" svg:width="6in" svg:height="4in">
        <draw:text-box><text:p>Thank {{client}}</text:p></draw:text-box>
      </draw:frame>
    </presentation:notes>
  </draw:page>
  <draw:page>
    <draw:frame svg:x="1in" svg:y="1in" svg:width="8in" svg:height="2in">
      <table:table>
        <table:table-column/><table:table-column/>
        <table:table-row>
          <table:table-cell table:number-columns-spanned="2"><text:p>Prices of {{client}}</text:p></table:table-cell>
          <table:covered-table-cell/>
        </table:table-row>
        <table:table-row>
          <table:table-cell><text:p>Tea</text:p></table:table-cell><table:table-cell><text:p>4</text:p></table:table-cell>
        </table:table-row>
      </table:table>
    </draw:frame>
  </draw:page>
  <draw:page>
    <draw:frame svg:x="1in" svg:y="1in" svg:width="8in" svg:height="1in">
      <draw:text-box><text:p>Goodbye</text:p></draw:text-box>
    </draw:frame>
  </draw:page>
</office:presentation></office:body>
