//! Writes rows as CSV that a spreadsheet opens as the text that it is.

use std::borrow::Cow;

use crate::Error;

/// Excel reads a file without this mark in a legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn to_csv<'a>(rows: impl IntoIterator<Item = &'a Vec<String>>) -> Result<Vec<u8>, Error> {
    let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(BYTE_ORDER_MARK.as_bytes().to_vec());
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell).into_owned())).map_err(std::io::Error::from)?;
    }
    Ok(writer.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

/// Puts an apostrophe before what a spreadsheet would run as a formula. A signed amount is left as it is.
fn inert(cell: &str) -> Cow<'_, str> {
    let amount = |rest: &str| rest.chars().all(|c| c.is_ascii_digit() || ".,% $€£¥".contains(c));
    let start = cell.trim_start();
    let runs = start.starts_with(['=', '@']) || start.strip_prefix(['+', '-']).is_some_and(|rest| !amount(rest));
    if runs { format!("'{cell}").into() } else { cell.into() }
}

#[cfg(test)]
mod tests {
    #[test]
    fn formulas_become_text_and_amounts_stay_numbers() {
        let row = ["=1+1", " @SUM(A1)", "-2+3", "+cmd", "-41.20", "+5 %", "-", "a,\"b\""].map(String::from).to_vec();
        let csv = String::from_utf8(super::to_csv([&row]).unwrap()).unwrap();
        assert_eq!(csv, "\u{feff}'=1+1,' @SUM(A1),'-2+3,'+cmd,-41.20,+5 %,-,\"a,\"\"b\"\"\"\n");
    }
}
