//! Decompression on a thread of its own, beside whatever the caller does with the text.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{SyncSender, sync_channel};

use super::{Reader, read_block, reader};
use crate::error::{Error, Result};

const BLOCK_BYTES: usize = 256 << 10;
const BLOCKS_AHEAD: usize = 16;

/// An empty block marks the end, so that a thread that dies is not taken for the end.
type Block = io::Result<Vec<u8>>;

/// Runs `work` on a new thread, and returns a reader of what it sends.
pub(super) fn spawn(
    work: impl FnOnce(&SyncSender<Block>) -> io::Result<()> + Send + 'static,
) -> Result<Reader> {
    let (sink, blocks) = sync_channel(BLOCKS_AHEAD);
    std::thread::Builder::new()
        .name("decompress".into())
        .spawn(move || work(&sink).or_else(|error| sink.send(Err(error))))
        .map_err(|cause| {
            Error::out_of_memory(format!("cannot start a thread to decompress it: {cause}"))
                .remedy("raise the limits on memory and threads, or decompress it first")
        })?;
    let (mut block, mut has_ended) = (Cursor::new(Vec::new()), false);
    Ok(reader(move |buffer| {
        if !has_ended && block.position() == block.get_ref().len() as u64 {
            block = Cursor::new(blocks.recv().map_err(io::Error::other)??);
            has_ended = block.get_ref().is_empty();
        }
        block.read(buffer)
    }))
}

/// Sends all of `reader`, unless the receiver is dropped first.
pub(super) fn send(reader: &mut dyn Read, sink: &SyncSender<Block>) -> io::Result<()> {
    loop {
        let mut block = Vec::new();
        read_block(&mut *reader, BLOCK_BYTES, &mut block)?;
        let is_end = block.is_empty();
        if sink.send(Ok(block)).is_err() || is_end {
            return Ok(());
        }
    }
}
