<tblStyleLst>
  <tblStyle styleId="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}" styleName="Medium Style 2 - Accent 1">
    <wholeTbl>
      <tcTxStyle><schemeClr val="dk1"/></tcTxStyle>
      <tcStyle>
        <tcBdr>
          <left><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></left>
          <top><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></top>
          <right><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></right>
          <bottom><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></bottom>
          <insideH><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></insideH>
          <insideV><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></insideV>
        </tcBdr>
        <fill><solidFill><schemeClr val="accent1"><tint val="20000"/></schemeClr></solidFill></fill>
      </tcStyle>
    </wholeTbl>
    <band1H>
      <tcStyle><fill><solidFill><schemeClr val="accent1"><tint val="40000"/></schemeClr></solidFill></fill></tcStyle>
    </band1H>
    <band1V>
      <tcStyle><fill><solidFill><schemeClr val="accent1"><tint val="40000"/></schemeClr></solidFill></fill></tcStyle>
    </band1V>
    <firstRow>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>
    </firstRow>
    <lastRow>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>
    </lastRow>
    <firstCol>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>
    </firstCol>
    <lastCol>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>
    </lastCol>
  </tblStyle>
  <tblStyle styleId="{5940675A-B579-460E-94D1-54222C63F5DA}" styleName="No Style, Table Grid">
    <wholeTbl>
      <tcStyle>
        <tcBdr>
          <left><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></left>
          <top><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></top>
          <right><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></right>
          <bottom><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></bottom>
          <insideH><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></insideH>
          <insideV><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></insideV>
        </tcBdr>
      </tcStyle>
    </wholeTbl>
  </tblStyle>
</tblStyleLst>
