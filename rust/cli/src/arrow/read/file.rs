//! The batches of an Arrow file that may be damaged.
//!
//! Arrow's own `FileReader` allocates whatever size the footer claims.

use std::os::unix::fs::FileExt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};
use arrow_array::RecordBatch;
use arrow_buffer::Buffer;
use arrow_ipc::convert::try_fb_to_schema;
use arrow_ipc::reader::{FileDecoder, read_footer_length};
use arrow_ipc::{Block, root_as_footer_with_opts};
use arrow_schema::{ArrowError, SchemaRef};
use ferrow_codec::internal::MAX_DEPTH;
use flatbuffers::VerifierOptions;

use crate::arrow::MAGIC;
use crate::stream::Source;

/// The footer's length, and the magic again.
const TRAILER_BYTES: usize = size_of::<i32>() + MAGIC.len();
/// A map takes two levels, and a few more surround the columns.
const MAX_FOOTER_DEPTH: usize = 2 * MAX_DEPTH + 8;
const DAMAGED: &str = "the Arrow file is damaged or cut short";

pub(super) struct ArrowFile {
    source: Source,
    schema: SchemaRef,
    decoder: FileDecoder,
    blocks: Vec<Block>,
}

impl ArrowFile {
    pub fn open(source: Source) -> Result<Self> {
        ensure!(
            read_at(&source, 0, MAGIC.len() as u64).is_ok_and(|start| start == MAGIC),
            "the input is not an Arrow IPC file, such as pandas' to_feather writes; \
             Parquet and Arrow's stream format are not read"
        );
        guarded(|| Self::read_footer(source))
    }

    fn read_footer(source: Source) -> Result<Self> {
        let trailer_start = source.file.metadata()?.len().saturating_sub(TRAILER_BYTES as u64);
        let mut trailer = [0; TRAILER_BYTES];
        source.file.read_exact_at(&mut trailer, trailer_start)?;
        let length = read_footer_length(trailer)? as u64;
        let footer = read_at(&source, trailer_start.saturating_sub(length), length)?;
        let options = VerifierOptions { max_depth: MAX_FOOTER_DEPTH, ..Default::default() };
        let footer = root_as_footer_with_opts(&options, &footer)
            .map_err(|_| anyhow!("its footer is malformed"))?;

        let schema = footer.schema().context("it has no schema")?;
        ensure!(schema.endianness().equals_to_target_endianness(), "its byte order is foreign");
        let schema = Arc::new(try_fb_to_schema(schema)?);
        let mut decoder = FileDecoder::new(schema.clone(), footer.version());
        for block in footer.dictionaries().into_iter().flatten() {
            decoder.read_dictionary(block, &read_block(&source, block)?)?;
        }
        let blocks = footer.recordBatches().context("it lists no batches")?;
        Ok(Self { source, schema, decoder, blocks: blocks.iter().copied().collect() })
    }

    pub fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    pub fn batches(&self) -> impl Iterator<Item = Result<RecordBatch>> {
        self.blocks.iter().map(|block| {
            guarded(|| {
                let bytes = read_block(&self.source, block)?;
                self.source.progress.inc(bytes.len() as u64);
                self.decoder.read_record_batch(block, &bytes)?.context("a batch is missing")
            })
        })
    }
}

fn read_block(source: &Source, block: &Block) -> Result<Buffer> {
    let length = u64::try_from(block.bodyLength())? + u64::try_from(block.metaDataLength())?;
    Ok(read_at(source, block.offset().try_into()?, length)?.into())
}

fn read_at(source: &Source, start: u64, length: u64) -> Result<Vec<u8>> {
    ensure!(start.saturating_add(length) <= source.file.metadata()?.len(), "it ends too soon");
    let mut bytes = vec![0; length.try_into()?];
    source.file.read_exact_at(&mut bytes, start)?;
    Ok(bytes)
}

/// Runs Arrow's decoder, which panics at some kinds of damage.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(decode));
    panic::set_hook(hook);
    match outcome {
        Ok(Err(error)) if needs_zstd(&error) => {
            bail!("the Arrow file is compressed with zstd; write it with LZ4, or uncompressed")
        }
        Ok(outcome) => outcome.context(DAMAGED),
        Err(_) => bail!(DAMAGED),
    }
}

fn needs_zstd(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(ArrowError::InvalidArgumentError(why)) if why.contains("zstd"))
}
