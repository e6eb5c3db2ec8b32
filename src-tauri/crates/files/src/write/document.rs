//! What the Markdown means, in the one form that every writer reads.

use super::figure::Figure;
use super::locale::Locale;
use super::picture::Picture;
use super::table::Table;
use super::text::Text;

#[derive(Default)]
pub(super) struct Document {
    /// The first heading, or else the file's name.
    pub(super) title: String,
    pub(super) locale: Locale,
    pub(super) blocks: Vec<Block>,
    /// Blocks name these by their place.
    pub(super) tables: Vec<Table>,
    pub(super) figures: Vec<Figure>,
    pub(super) pictures: Vec<Picture>,
    pub(super) east_asian: EastAsian,
}

pub(super) enum Block {
    Heading(usize, Text),
    Paragraph(Text),
    List {
        start: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    Quote(Vec<Block>),
    Code(String),
    Rule,
    Table(usize),
    Chart(usize),
    Picture(usize),
    /// Only in slides.
    Notes(String),
}

impl Block {
    /// By its first letter.
    pub(super) fn is_right_to_left(&self) -> bool {
        match self {
            Self::Heading(_, text) | Self::Paragraph(text) => text.is_right_to_left(),
            Self::List { items, .. } => items.iter().flatten().next().is_some_and(Self::is_right_to_left),
            Self::Quote(blocks) => blocks.first().is_some_and(Self::is_right_to_left),
            _ => false,
        }
    }
}

/// These languages share characters but draw them differently, so each needs its own font.
#[derive(Clone, Copy, Default)]
pub(super) enum EastAsian {
    #[default]
    Chinese,
    Japanese,
    Korean,
}

impl EastAsian {
    pub(super) fn of(text: &str) -> Option<Self> {
        text.chars().find_map(|c| match c {
            '\u{3041}'..='\u{30fa}' => Some(Self::Japanese),
            '\u{ac00}'..='\u{d7a3}' => Some(Self::Korean),
            _ => None,
        })
    }

    pub(super) fn language(self) -> &'static str {
        ["zh-CN", "ja-JP", "ko-KR"][self as usize]
    }

    /// Those of Office, macOS and Linux.
    pub(super) fn fonts(self) -> [&'static str; 3] {
        match self {
            Self::Chinese => ["Microsoft YaHei", "PingFang SC", "Noto Sans CJK SC"],
            Self::Japanese => ["Yu Gothic", "Hiragino Sans", "Noto Sans CJK JP"],
            Self::Korean => ["Malgun Gothic", "Apple SD Gothic Neo", "Noto Sans CJK KR"],
        }
    }
}

/// In points, on every side of a page.
pub(super) const MARGIN: f64 = 60.0;

/// Blocks whose pages all lie the same way.
pub(super) struct Section<'a> {
    pub(super) landscape: bool,
    pub(super) blocks: &'a [Block],
}

impl Document {
    /// Width and height, in points.
    pub(super) fn paper(&self, landscape: bool) -> (f64, f64) {
        let (short, long) = if self.locale.letter { (612.0, 792.0) } else { (595.3, 841.9) };
        if landscape { (long, short) } else { (short, long) }
    }

    pub(super) fn line_length(&self, landscape: bool) -> f64 {
        self.paper(landscape).0 - 2.0 * MARGIN
    }

    /// A wide table turns the page. It takes along its heading, and any few lines that would have a page to themselves.
    pub(super) fn sections(&self) -> Vec<Section<'_>> {
        let blocks = &self.blocks;
        let is_wide =
            |block: &Block| matches!(block, Block::Table(at) if self.tables[*at].is_wide(self.line_length(false)));
        let is_brief = |block: &Block| match block {
            Block::Heading(_, text) | Block::Paragraph(text) => text.plain().len() < 400,
            other => matches!(other, Block::Rule),
        };
        let mut turned: Vec<bool> = blocks.iter().map(is_wide).collect();
        let wide: Vec<usize> = (0..blocks.len()).filter(|at| turned[*at]).collect();
        for at in wide {
            let lead = (0..at).rev().take(3).take_while(|before| is_brief(&blocks[*before]));
            let start = lead.filter(|before| matches!(blocks[*before], Block::Heading(..))).last().unwrap_or(at);
            turned[start..at].fill(true);
        }
        let stretches = |turned: &[bool]| -> Vec<std::ops::Range<usize>> {
            let lengths = turned.chunk_by(|a, b| a == b).map(<[bool]>::len);
            lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end)).collect()
        };
        for stretch in stretches(&turned) {
            if stretch.len() < blocks.len().min(5) && blocks[stretch.clone()].iter().all(is_brief) {
                turned[stretch].fill(true);
            }
        }
        let section =
            |range: std::ops::Range<usize>| Section { landscape: turned[range.start], blocks: &blocks[range] };
        stretches(&turned).into_iter().map(section).collect()
    }
}
