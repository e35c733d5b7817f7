//! Decompression on a thread of its own, beside whatever the caller does with the text.

use std::io::{self, Cursor, Read};
use std::sync::mpsc::{Receiver, sync_channel};

use super::Reader;

const BLOCK_BYTES: u64 = 256 << 10;
const BLOCKS_AHEAD: usize = 16;

pub(super) struct ReadAhead {
    /// An empty block marks the end, so that a thread that dies is not taken for one.
    blocks: Option<Receiver<io::Result<Vec<u8>>>>,
    block: Cursor<Vec<u8>>,
}

impl ReadAhead {
    pub fn new(mut inner: Reader) -> io::Result<Self> {
        let (sender, receiver) = sync_channel(BLOCKS_AHEAD);
        std::thread::Builder::new()
            .name("decompress".into())
            .spawn(move || {
                loop {
                    let mut block = Vec::new();
                    let outcome = inner.by_ref().take(BLOCK_BYTES).read_to_end(&mut block);
                    let is_last = !matches!(outcome, Ok(1..));
                    if sender.send(outcome.map(|_| block)).is_err() || is_last {
                        break;
                    }
                }
            })?;
        Ok(Self {
            blocks: Some(receiver),
            block: Cursor::default(),
        })
    }
}

impl Read for ReadAhead {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(blocks) = &self.blocks
            && self.block.position() == self.block.get_ref().len() as u64
        {
            self.block = Cursor::new(blocks.recv().map_err(io::Error::other)??);
            if self.block.get_ref().is_empty() {
                self.blocks = None;
            }
        }
        self.block.read(buffer)
    }
}
