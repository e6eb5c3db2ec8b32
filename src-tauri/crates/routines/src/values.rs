//! A run's parameters: what was given, checked against what the routine has.

use errand_protocol::{Error, ErrorCode, Values};
use jiff::civil::Date;

use crate::format::Parameter;
use crate::text::snake_case;
use crate::{Routine, dates};

const LONGEST_VALUE: usize = 100_000;

impl Routine {
    /// A value for every parameter, with each date as its page wants it. They can be given again as they are.
    pub fn values(&self, given: &Values, today: Date) -> Result<Values, Error> {
        let named = |name: &str| self.parameters.iter().find(|known| snake_case(&known.name) == snake_case(name));
        if let Some(unknown) = given.keys().find(|name| named(name).is_none()) {
            let names = Vec::from_iter(self.parameters.iter().map(|parameter| parameter.name.as_str())).join(", ");
            let next_step = if names.is_empty() { "It takes none.".to_owned() } else { format!("It takes: {names}.") };
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("The routine has no parameter “{unknown:.60}”."),
                next_step,
            ));
        }
        let value_of = |parameter: &Parameter| {
            let own = given.iter().find(|(name, _)| named(name) == Some(parameter));
            Ok((parameter.name.clone(), parameter.resolve(own.map_or(&parameter.default, |(_, value)| value), today)?))
        };
        self.parameters.iter().map(value_of).collect()
    }

    /// The parameters whose values are the paths of files.
    pub fn file_parameters(&self) -> impl Iterator<Item = &str> {
        self.parameters.iter().filter(|parameter| parameter.file).map(|parameter| parameter.name.as_str())
    }

    /// A file from elsewhere must not choose which of the person's files is uploaded.
    pub fn forget_default_files(&mut self) {
        self.parameters.iter_mut().filter(|parameter| parameter.file).for_each(|parameter| parameter.default.clear());
    }
}

impl Parameter {
    pub(crate) fn resolve(&self, value: &str, today: Date) -> Result<String, Error> {
        let name = &self.name;
        let invalid = |cause: String, next_step: &str| Error::new(ErrorCode::InvalidInput, cause, next_step);
        if value.len() > LONGEST_VALUE {
            return Err(invalid(format!("The value of {name} is over {LONGEST_VALUE} bytes long."), "Shorten it."));
        } else if self.file && value.trim().is_empty() {
            return Err(invalid(format!("No file is given for {name}."), "Give its path."));
        }
        let Some(format) = &self.date_format else { return Ok(value.to_owned()) };
        let advice = "Write it as 2027-01-31, or in words such as “first day of last month”.";
        let written =
            dates::read(value, Some(format)).map_err(|doubt| invalid(format!("For {name}, {doubt}."), advice))?;
        let date = written.or_else(|| dates::relative(value, today));
        date.and_then(|date| dates::write(date, format))
            .ok_or_else(|| invalid(format!("“{value:.60}” is not a date, which {name} must be."), advice))
    }
}
