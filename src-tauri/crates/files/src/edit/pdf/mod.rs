//! Merges and splits PDFs, by copying pages and only what they need into a new file.

mod copy;
mod outline;
mod ranges;
mod resources;
mod source;

use std::collections::HashSet;

use copy::Assembly;
use source::Source;

use super::refuse;
use crate::{Error, check_size};

const MOST_MERGED: usize = 200;
const MOST_PIECES: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    Together,
    ByRange,
    ByPage,
}

pub struct Piece {
    /// The pages that it was made of, such as `1-3,7`.
    pub label: String,
    pub pages: usize,
    pub bytes: Vec<u8>,
}

/// Gives the file and its number of pages. `read` is asked for one file at a time.
pub fn merge_pdfs(paths: &[String], read: impl Fn(&str) -> Result<Vec<u8>, Error>) -> Result<(Vec<u8>, usize), Error> {
    if !(2..=MOST_MERGED).contains(&paths.len()) {
        return refuse(format!("Give from 2 to {MOST_MERGED} files to merge."));
    }
    let (mut assembly, mut size, mut pages) = (Assembly::new(), 0, 0);
    for path in paths {
        let bytes = read(path)?;
        size += bytes.len() as u64;
        check_size("The merged file", size)?;
        let source = Source::open(&bytes).or_else(|error| refuse(format!("{path}: {error}")))?;
        let title = std::path::Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
        assembly.add(&source, &source.pages, Some(&title));
        pages += source.pages.len();
    }
    Ok((assembly.finish()?, pages))
}

/// `ranges` is as people write it: `1-3, 7, 9-`.
pub fn split_pdf(bytes: &[u8], ranges: &str, split: Split) -> Result<Vec<Piece>, Error> {
    let source = Source::open(bytes)?;
    let ranges = ranges::parse(ranges, source.pages.len())?;
    let once = |numbers: &mut dyn Iterator<Item = usize>| {
        let mut seen = HashSet::new();
        numbers.filter(|number| seen.insert(*number)).collect::<Vec<_>>()
    };
    let all = once(&mut ranges.iter().cloned().flatten());
    let mut groups: Vec<Vec<_>> = match split {
        Split::Together => vec![all],
        Split::ByRange => ranges.into_iter().map(Vec::from_iter).collect(),
        Split::ByPage => all.into_iter().map(|number| vec![number]).collect(),
    };
    let mut seen = HashSet::new();
    groups.retain(|group| seen.insert(group.clone()));
    if groups.len() > MOST_PIECES {
        return refuse(format!("That would make {} files, and the limit is {MOST_PIECES}.", groups.len()));
    }
    let mut size = 0;
    let piece = |numbers: Vec<usize>| {
        let mut assembly = Assembly::new();
        assembly.add(&source, &Vec::from_iter(numbers.iter().map(|number| source.pages[number - 1])), None);
        let bytes = assembly.finish()?;
        size += bytes.len() as u64;
        check_size("The sum of the new files", size)?;
        Ok(Piece { label: ranges::label(&numbers), pages: numbers.len(), bytes })
    };
    groups.into_iter().map(piece).collect()
}
