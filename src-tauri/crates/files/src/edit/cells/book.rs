//! A workbook's sheets, with their cells, formulas and tables found in the XML.

use std::collections::{BTreeMap, HashMap};

use roxmltree::Document;

use super::address::{Address, Area};
use super::formula::Formulas;
use crate::Error;
use crate::edit::refuse;
use crate::read::Package;
use crate::xml::{Element, Node};

pub(super) struct Part<'a> {
    pub name: String,
    pub xml: Document<'a>,
}

impl<'a> Part<'a> {
    pub(super) fn open(package: &'a Package, name: String) -> Result<Self, Error> {
        Ok(Self { xml: package.xml(&name)?, name })
    }

    pub(super) fn root(&self) -> Node<'_> {
        self.xml.root_element()
    }
}

pub(super) struct Book<'a> {
    pub part: Part<'a>,
    pub styles: Option<Part<'a>>,
    pub sheets: Vec<Sheet<'a>>,
}

pub(super) struct Sheet<'a> {
    pub title: String,
    pub hidden: bool,
    pub part: Part<'a>,
    pub tables: Vec<Part<'a>>,
}

impl<'a> Book<'a> {
    pub(super) fn open(package: &'a Package) -> Result<Self, Error> {
        let part = Part::open(package, package.main_part()?)?;
        if part.root().name() != "workbook" {
            return refuse("The file is not an XLSX. For a DOCX or a PPTX, use replace_text.");
        }
        let all = |owner: &str, kind: &'static str| {
            package.relationships(owner).into_iter().filter(move |link| link.kind == kind)
        };
        let mut worksheets: HashMap<_, _> = all(&part.name, "worksheet").map(|link| (link.target, link.id)).collect();
        let mut sheets = Vec::new();
        for entry in part.root().at("sheets").all("sheet") {
            let Some((name, _)) = worksheets.extract_if(|_, id| entry.link("id") == Some(id)).next() else { continue };
            sheets.push(Sheet {
                title: entry.get("name").unwrap_or_default().to_owned(),
                hidden: entry.get("state").is_some_and(|state| state != "visible"),
                tables: all(&name, "table").map(|link| Part::open(package, link.target)).collect::<Result<_, _>>()?,
                part: Part::open(package, name)?,
            });
        }
        let styles = all(&part.name, "styles").next().map(|link| Part::open(package, link.target)).transpose()?;
        Ok(Self { part, styles, sheets })
    }

    pub(super) fn position(&self, title: &str) -> Option<usize> {
        let plain = |title: &str| title.trim().to_lowercase();
        let exact = self.sheets.iter().position(|sheet| sheet.title == title);
        exact.or_else(|| self.sheets.iter().position(|sheet| plain(&sheet.title) == plain(title)))
    }

    /// With no title, it is the first that shows.
    pub(super) fn choose(&self, title: Option<&str>) -> Result<usize, Error> {
        let found = title.map_or_else(|| self.sheets.iter().position(|sheet| !sheet.hidden), |it| self.position(it));
        found.ok_or_else(|| {
            let titles = Vec::from_iter(self.sheets.iter().map(|sheet| format!("“{}”", sheet.title))).join(", ");
            Error::Refused(format!(
                "There is no sheet “{:.80}”. The sheets are: {titles:.2000}.",
                title.unwrap_or_default()
            ))
        })
    }
}

/// What a sheet holds, by place.
pub(super) struct Grid<'a> {
    pub rows: BTreeMap<u32, Node<'a>>,
    pub cells: BTreeMap<Address, Node<'a>>,
    pub formulas: Vec<Formula<'a>>,
}

pub(super) struct Formula<'a> {
    pub at: Address,
    /// The cells that show its result, which for an array are many.
    pub fills: Area,
    pub node: Node<'a>,
    /// Spelt out, where the cell shares another's.
    pub text: String,
}

impl<'a> Formula<'a> {
    /// The id of the cells that it is stored once for.
    pub(super) fn group(&self) -> Option<&'a str> {
        self.node.get("si").filter(|_| self.node.get("t") == Some("shared"))
    }
}

impl<'a> Grid<'a> {
    pub(super) fn of(sheet: &'a Sheet, reader: &Formulas) -> Self {
        let mut grid = Self { rows: BTreeMap::new(), cells: BTreeMap::new(), formulas: Vec::new() };
        // A row or a cell need not say where it is, if it follows the one before.
        let mut at = Address { row: 0, column: 0 };
        for row in sheet.part.root().at("sheetData").all("row") {
            let given = row.get("r").and_then(|number| Address::parse(&format!("A{number}")));
            at = Address { row: given.map_or(at.row + 1, |given| given.row), column: 0 };
            grid.rows.insert(at.row, row);
            for cell in row.all("c") {
                at.column = cell.get("r").and_then(Address::parse).map_or(at.column + 1, |given| given.column);
                grid.cells.insert(at, cell);
                grid.formulas.extend(cell.at("f").map(|node| {
                    let array = node.get("ref").filter(|_| node.get("t") != Some("shared")).and_then(Area::parse);
                    Formula {
                        at,
                        fills: array.unwrap_or(at.into()),
                        node,
                        text: node.text().unwrap_or_default().into(),
                    }
                }));
            }
        }
        let originals = grid.formulas.iter().filter(|formula| !formula.text.is_empty());
        let originals: HashMap<_, _> =
            originals.filter_map(|it| Some((it.group()?, (it.at, it.node.text()?)))).collect();
        for formula in grid.formulas.iter_mut().filter(|formula| formula.text.is_empty()) {
            if let Some((from, text)) = formula.group().and_then(|group| originals.get(group)) {
                formula.text = reader.copied(text, *from, formula.at);
            }
        }
        grid
    }

    pub(super) fn within(&self, area: Area) -> impl Iterator<Item = (Address, Node<'a>)> {
        self.cells
            .range(area.first..=area.last)
            .map(|(at, cell)| (*at, *cell))
            .filter(move |(at, _)| area.contains(*at))
    }
}
