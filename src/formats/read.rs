//! Every format's reader is fed the same lines, and those that can make no sense of one drop out. So a file is read
//! once, as a stream, and its format is whichever is left at the end.

use std::io::Read;

use super::file::{BoardFile, InputFormat, Reader};
use super::layout::Layout;
use super::lines::Lines;
use super::numbered_grid::{LabelledReader, Labels};
use super::titles::Titles;
use super::verdict::Evidence;
use super::{directives, grid, horse, matrix, points};
use crate::support::error::{Error, Result};
use crate::support::limits::Limits;
use crate::support::remedy::Remedy;

impl BoardFile {
    /// Reads a board file in UTF-8, UTF-16 or GBK.
    ///
    /// ```
    /// use pawnpath::{BoardFile, InputFormat};
    /// let file = BoardFile::read("...\n.#.\n...\n".as_bytes(), InputFormat::Auto)?;
    /// assert_eq!(pawnpath::count(&file.boards[0])?, 2u8.into());
    /// # Ok::<(), pawnpath::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the text is not a board, fits two formats, cannot be read, or does not fit in memory.
    pub fn read(source: impl Read, format: InputFormat) -> Result<Self> {
        Self::read_within(source, format, &Limits::detect(None, None))
    }

    pub(crate) fn read_within(mut source: impl Read, format: InputFormat, limits: &Limits) -> Result<Self> {
        read(Lines::new(&mut source)?, format, limits)
    }
}

/// Where a new format is registered.
fn readers(format: InputFormat) -> Vec<(Layout, Box<dyn Reader>)> {
    let labelled = |labels| -> (Layout, Box<dyn Reader>) {
        (Layout::Labelled(labels), Box::new(LabelledReader::new(labels)))
    };
    let all: [(Layout, Box<dyn Reader>); _] = [
        (Layout::Horse, Box::<horse::HorseReader>::default()),
        (Layout::Points, Box::<points::PointsReader>::default()),
        (Layout::HeadedGrid, Box::new(grid::GridReader::with_header())),
        (Layout::BareGrid, Box::<grid::GridReader>::default()),
        labelled(Labels::Both),
        labelled(Labels::Columns),
        labelled(Labels::Rows),
        (Layout::Matrix, Box::<matrix::MatrixReader>::default()),
        (Layout::Directives, Box::<directives::DirectivesReader>::default()),
    ];
    all.into_iter().filter(|(layout, _)| format == InputFormat::Auto || layout.format() == format).collect()
}

fn read(mut lines: Lines, format: InputFormat, limits: &Limits) -> Result<BoardFile> {
    let start = || (readers(format), Evidence::default());
    let ((mut readers, mut evidence), mut titles) = (start(), Titles::default());
    while !readers.is_empty()
        && let Some(line) = lines.next()?
    {
        if evidence.is_blank() && titles.take(&line)? {
            // Empty rows above the columns' letters are no part of the table.
            if titles.column_letters().is_some() {
                (readers, evidence) = start();
            }
            continue;
        }
        evidence.observe(&line);
        readers.retain_mut(|(layout, reader)| {
            reader.feed(&line).map_err(|error| evidence.fails_at(&line, *layout, error)).is_ok()
        });
        // A growing buffer can map twice what it holds.
        let held = 2.0 * readers.iter().map(|(_, reader)| reader.bytes()).sum::<u64>() as f64;
        admit(limits, "the file up to here", held).map_err(|error| error.at_line(line.number))?;
    }
    if evidence.is_blank() {
        return Err(titles.as_error().unwrap_or_else(|| {
            Error::input("there is no board in the input").with_help("try `6 6 3 3`, or rows of `.` and `#`")
        }));
    }
    titles.refuse_data()?;
    for (layout, reader) in readers {
        admit(limits, "the file", (reader.bytes() + reader.bytes_to_finish()) as f64)?;
        let title_error = reader.title_error(&titles);
        evidence.ends(layout, reader.finish(&titles), title_error);
    }
    evidence.verdict(&titles, format)
}

fn admit(limits: &Limits, what: &str, bytes: f64) -> Result<()> {
    limits
        .admit(what, bytes, 0.0)
        .map_err(|error| error.with_remedies([Remedy::MoreMemory, Remedy::SmallerBoard]))
}
