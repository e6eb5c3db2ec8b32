//! Reads the CSV exports of Chrome, Firefox, Bitwarden and 1Password, as saved or after a trip through a spreadsheet.

use csv::{ReaderBuilder, StringRecord};

use crate::{InvalidLogin, LoginSecrets, Seed, check_password, origin_of};

/// In bytes.
pub const LARGEST_EXPORT: usize = 20 << 20;
const MOST_LOGINS: usize = 20_000;
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// How far down the header is looked for.
const TITLE_ROWS: usize = 50;

#[derive(Default)]
pub struct Export {
    pub logins: Vec<ExportedLogin>,
    /// A sentence for each row that was left out, in whole or in part. None quotes the file.
    pub remarks: Vec<String>,
}

pub struct ExportedLogin {
    pub origins: Vec<String>,
    pub username: String,
    pub secrets: LoginSecrets,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ImportError {
    #[error("The file is over the limit of 20 MB or {MOST_LOGINS} logins.")]
    TooLarge,
    #[error("The file has no row of headings with a column each for the address, the username and the password.")]
    NoHeader,
    #[error("The file has two columns that could hold the {0}.")]
    TwoColumns(&'static str),
}

struct Columns {
    address: usize,
    username: usize,
    password: usize,
    seed: Option<usize>,
    archived: Option<usize>,
    count: usize,
    /// The file has a space after each separator, which is then no part of a password.
    spaced: bool,
}

pub fn read_export(file: &[u8]) -> Result<Export, ImportError> {
    if file.len() > LARGEST_EXPORT {
        return Err(ImportError::TooLarge);
    }
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    for separator in SEPARATORS {
        let mut reader =
            ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
        let mut rows = reader.records().flatten();
        if let Some(columns) = rows.by_ref().take(TITLE_ROWS).find_map(|row| Columns::of(&row)) {
            return columns?.read(rows);
        }
    }
    Err(ImportError::NoHeader)
}

impl Columns {
    /// `None` unless the row is a header.
    fn of(row: &StringRecord) -> Option<Result<Self, ImportError>> {
        let heading = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let headings: Vec<_> = row.iter().map(heading).collect();
        let all = |names: &[&str]| -> Vec<usize> {
            let first = names.iter().find(|name| headings.iter().any(|heading| heading == *name));
            (0..headings.len()).filter(|at| first.is_some_and(|name| headings[*at] == *name)).collect()
        };
        let address = all(&["url", "loginuri", "urls", "website", "loginurl", "uri"]);
        let (username, password) = (all(&["username", "loginusername"]), all(&["password", "loginpassword"]));
        let columns = Self {
            address: *address.first()?,
            username: *username.first()?,
            password: *password.first()?,
            seed: all(&["logintotp", "otpauth", "onetimepassword", "totp"]).first().copied(),
            archived: all(&["archived"]).first().copied(),
            count: headings.iter().rposition(|heading| !heading.is_empty())? + 1,
            spaced: row.iter().skip(1).all(|heading| heading.starts_with(' ')),
        };
        let doubled = [("address", address), ("username", username), ("password", password)];
        let doubled = doubled.into_iter().find(|(_, found)| found.len() > 1);
        Some(doubled.map_or(Ok(columns), |(name, _)| Err(ImportError::TwoColumns(name))))
    }

    fn read(&self, rows: impl Iterator<Item = StringRecord>) -> Result<Export, ImportError> {
        let mut export = Export::default();
        for row in rows {
            let wanted = [self.address, self.username, self.password];
            // Empty rows, a manager's notes and cards, and a header repeated further down.
            if wanted.iter().all(|at| cell(&row, *at).trim().is_empty()) || Self::of(&row).is_some() {
                continue;
            }
            let line = row.position().map_or(0, csv::Position::line);
            let mut login = match self.login(&row) {
                Ok(login) => login,
                Err(cause) => {
                    export.remarks.push(format!("Line {line} was left out: {cause}."));
                    continue;
                }
            };
            match self.seed.map(|at| cell(&row, at)).filter(|seed| !seed.trim().is_empty()).map(Seed::parse) {
                Some(Ok(seed)) => login.secrets.seed = Some(seed),
                Some(Err(cause)) => export.remarks.push(format!("Line {line} was taken without its seed: {cause}.")),
                None => {}
            }
            let same =
                |other: &&ExportedLogin| other.username == login.username && other.origins[0] == login.origins[0];
            match export.logins.iter().find(same) {
                Some(earlier) if earlier.secrets == login.secrets => {}
                Some(_) => export.remarks.push(format!(
                    "Line {line} was left out: an earlier line has another password or seed for the same account."
                )),
                None if export.logins.len() == MOST_LOGINS => return Err(ImportError::TooLarge),
                None => export.logins.push(login),
            }
        }
        Ok(export)
    }

    fn login(&self, row: &StringRecord) -> Result<ExportedLogin, String> {
        let [address, username, password] = [self.address, self.username, self.password].map(|at| cell(row, at));
        let padded = self.spaced && self.password > 0;
        let password = password.strip_prefix(' ').filter(|_| padded).unwrap_or(password);
        if self.spaced && row.iter().any(|cell| cell.starts_with(" \"")) {
            return Err("it has a space before an opening quote, which may or may not be part of the value".to_owned());
        }
        if row.iter().skip(self.count).any(|extra| !extra.trim().is_empty()) {
            return Err("it has more cells than there are headings, so a value may have been split".to_owned());
        }
        if self.archived.is_some_and(|at| cell(row, at).trim().eq_ignore_ascii_case("true")) {
            return Err("it is archived".to_owned());
        }
        if [address, username, password].iter().any(|text| text.contains('\u{fffd}')) {
            return Err("it is not in UTF-8. Save the file as “CSV UTF-8”".to_owned());
        }
        if [username, password].into_iter().any(is_mangled) {
            return Err("a spreadsheet has turned its username or password into a formula or a number".to_owned());
        }
        let mut origins: Vec<String> = Vec::new();
        // Bitwarden lists several in one cell. A comma can also be part of one address.
        let parts = address.split([',', '\n']).enumerate();
        for (_, part) in parts.filter(|(index, part)| *index == 0 || part.trim().starts_with("http")) {
            origins.extend(origin_of(part).ok().filter(|origin| !origins.contains(origin)));
        }
        if origins.is_empty() {
            return Err(InvalidLogin::Address.to_string());
        }
        let password = check_password(password).map_err(|cause| cause.to_string())?;
        Ok(ExportedLogin {
            origins,
            username: username.trim().to_owned(),
            secrets: LoginSecrets { password, seed: None },
        })
    }
}

fn cell(row: &StringRecord, at: usize) -> &str {
    row.get(at).unwrap_or_default()
}

/// What is left of `=abc`, `+abc` or a long run of digits once a spreadsheet has saved it.
fn is_mangled(text: &str) -> bool {
    let error =
        ["#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#DIV/0!", "#N/A"].contains(&text) || text.starts_with("Err:5");
    error || (text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok())
}

#[cfg(test)]
mod tests;
