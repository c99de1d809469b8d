//! The savepoint's files, and the parts of them that hold state.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use snap::read::FrameDecoder;

use crate::error::{Error, Place, Result};
use crate::input::Input;

/// The name of the file that describes a savepoint.
const METADATA: &str = "_metadata";

const BUFFER_BYTES: usize = 64 << 10;
/// Operator state has this once, but is read from the middle. A stream may repeat it.
pub(crate) const SNAPPY_HEADER: &[u8] = b"\xff\x06\0\0sNaPpY";

/// An open file.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// Where a savepoint's files are.
pub trait Folder {
    /// Opens a file for reading. `name` has no slash, so it cannot lead out of the folder.
    fn open(&self, name: &str) -> io::Result<Box<dyn Source + '_>>;
}

/// A savepoint on the local file system.
#[derive(Debug)]
pub struct Directory {
    metadata: PathBuf,
}

impl Directory {
    /// The savepoint in the folder `path`, or whose metadata is the file `path`.
    pub fn find(path: &Path) -> Result<Self> {
        // Flink prints a savepoint's place as a URI, though with nothing escaped.
        let local = path.to_str().and_then(|text| text.strip_prefix("file:")).map(Path::new);
        let path = local.filter(|_| !path.exists()).unwrap_or(path);
        let found =
            Self { metadata: if path.is_dir() { path.join(METADATA) } else { path.into() } };
        found.open(METADATA).map_err(|cause| Error::NoSavepoint(path.into(), cause))?;
        Ok(found)
    }
}

impl Folder for Directory {
    fn open(&self, name: &str) -> io::Result<Box<dyn Source + '_>> {
        let path = match name {
            METADATA => self.metadata.clone(),
            _ => self.metadata.with_file_name(name),
        };
        // Opening a pipe would wait for ever.
        if !fs::metadata(&path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Box::new(File::open(path)?))
    }
}

/// What one state handle points to: a whole file, or a part of the metadata.
#[derive(Clone, Debug)]
pub(crate) struct Region {
    file: Arc<str>,
    start: u64,
    pub size: u64,
    is_whole_file: bool,
}

impl Region {
    pub fn inline(bytes: Range<u64>) -> Self {
        let size = bytes.end - bytes.start;
        Self { file: METADATA.into(), start: bytes.start, size, is_whole_file: false }
    }

    /// Only the last part of `path` counts, so a savepoint that was moved is read where it is now.
    pub fn file(path: &str, size: u64) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        Self { file: name.into(), start: 0, size, is_whole_file: true }
    }

    pub fn metadata(folder: &dyn Folder) -> Result<Self> {
        open(folder, METADATA).map(|(_, size)| Self::inline(0..size))
    }

    pub fn open<'a>(&'a self, folder: &'a dyn Folder) -> Result<OpenRegion<'a>> {
        let (source, actual) = open(folder, &self.file)?;
        if self.is_whole_file && actual != self.size {
            return Err(Error::WrongSize {
                name: self.file.to_string(),
                actual,
                expected: self.size,
            });
        }
        Ok(OpenRegion { region: self, file: BufReader::with_capacity(BUFFER_BYTES, source) })
    }
}

fn open<'a>(folder: &'a dyn Folder, name: &str) -> Result<(Box<dyn Source + 'a>, u64)> {
    let opened = folder.open(name).and_then(|mut source| {
        let size = source.seek(SeekFrom::End(0))?;
        Ok((source, size))
    });
    opened.map_err(|source| Error::MissingFile { name: name.to_owned(), source })
}

/// Some bytes of a region, expanded if they were compressed.
pub(crate) type Section<'a> = Input<Box<dyn BufRead + 'a>>;

pub(crate) struct OpenRegion<'a> {
    region: &'a Region,
    file: BufReader<Box<dyn Source + 'a>>,
}

impl OpenRegion<'_> {
    pub fn whole(&mut self) -> Result<Section<'_>> {
        self.section(0..self.region.size, false)
    }

    /// `bytes` count from the start of the region.
    pub fn section(&mut self, bytes: Range<u64>, is_compressed: bool) -> Result<Section<'_>> {
        let Region { file, start, size, .. } = self.region;
        let place = Place { file: file.clone(), compressed_at: None, byte: *start };
        if bytes.start > bytes.end || bytes.end > *size {
            let problem = format!(
                "the state that starts here has {size} bytes, but the metadata points to {bytes:?} of them; the savepoint is damaged"
            );
            return Err(Error::Structure(place, problem));
        }
        let place = place.at(start + bytes.start);
        // Unlike a plain seek, this keeps the buffer.
        let moved = self.file.stream_position();
        moved
            .and_then(|here| self.file.seek_relative(place.byte.wrapping_sub(here) as i64))
            .map_err(|cause| Error::Structure(place.clone(), cause.to_string()))?;
        let stored = (&mut self.file).take(bytes.end - bytes.start);
        Ok(if is_compressed {
            let expanded = BufReader::new(FrameDecoder::new(SNAPPY_HEADER.chain(stored)));
            let place = Place { compressed_at: Some(place.byte), ..place.at(0) };
            Input::new(Box::new(expanded), place)
        } else {
            Input::new(Box::new(stored), place)
        })
    }
}
