//! An order's invoice, as a PDF of one page.

use lopdf::content::{Content, Operation};
use lopdf::{Document, Object, Stream, dictionary};

use crate::{Order, USERNAME};

pub(crate) fn pdf(order: &Order) -> lopdf::Result<Vec<u8>> {
    let facts = [
        ("Date", order.date.to_string()),
        ("Account", USERNAME.to_owned()),
        ("Item", order.item.to_owned()),
        ("Quantity", order.quantity.to_string()),
        ("Delivery", order.delivery.to_owned()),
        ("Status", order.status.name()),
        ("Total", order.total.to_string()),
    ];
    let mut operations = text(72, 750, 24, &format!("Invoice {}", order.number));
    operations.extend(text(72, 726, 11, "From Errand's practice shop. Nothing was sold, and nothing is owed."));
    for (row, (label, value)) in (0..).zip(facts) {
        let y = 670 - 24 * row;
        operations.extend([text(72, y, 12, label), text(180, y, 12, &value)].concat());
    }

    let mut document = Document::with_version("1.5");
    let pages = document.new_object_id();
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "Type1", "BaseFont" => "Helvetica", "Encoding" => "WinAnsiEncoding",
    };
    let contents = document.add_object(Stream::new(dictionary! {}, Content { operations }.encode()?));
    let page = document.add_object(dictionary! {
        "Type" => "Page",
        "Parent" => pages,
        "MediaBox" => [0, 0, 595, 842].map(Object::Integer).to_vec(),
        "Resources" => dictionary! { "Font" => dictionary! { "Text" => font } },
        "Contents" => contents,
    });
    document
        .set_object(pages, dictionary! { "Type" => "Pages", "Kids" => vec![Object::Reference(page)], "Count" => 1 });
    let catalog = document.add_object(dictionary! { "Type" => "Catalog", "Pages" => pages });
    document.trailer.set("Root", catalog);
    let mut bytes = Vec::new();
    document.save_to(&mut bytes)?;
    Ok(bytes)
}

fn text(x: i64, y: i64, size: i64, text: &str) -> Vec<Operation> {
    vec![
        Operation::new("BT", vec![]),
        Operation::new("Tf", vec!["Text".into(), size.into()]),
        Operation::new("Td", vec![x.into(), y.into()]),
        Operation::new("Tj", vec![Object::string_literal(text)]),
        Operation::new("ET", vec![]),
    ]
}
