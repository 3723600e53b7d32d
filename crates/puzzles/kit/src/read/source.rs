//! Where the bytes come from, decoded to UTF-8.

use std::fs::File;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread;
use std::time::Duration;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// One read. Small enough to stay in the second-level cache, large enough that system calls cost little.
pub(super) const BLOCK_BYTES: usize = 64 << 10;
/// How long a stream may keep a reader waiting before that reader gets control back.
const WAIT: Duration = Duration::from_millis(10);
/// Archives, pictures and UTF-16 have a zero byte this early.
const HEAD_BYTES: usize = 16;

/// Text to read puzzles from: UTF-8, or UTF-16 with a byte-order mark.
pub struct Source {
    bytes: Box<dyn Read + Send>,
    pub(super) is_stream: bool,
    /// How much of the head has yet to be read.
    head_left: usize,
}

impl Source {
    /// A file, or a named pipe.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(ErrorKind::IsADirectory.into());
        }
        Ok(if metadata.is_file() { Self::at_hand(file) } else { Self::stream(file) })
    }

    /// Text in memory.
    pub fn text(text: impl Into<Vec<u8>>) -> Self {
        Self::at_hand(Cursor::new(text.into()))
    }

    fn at_hand(bytes: impl Read + Send + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        Self { bytes: Box::new(decoded), is_stream: false, head_left: HEAD_BYTES }
    }

    /// A pipe or terminal, which may go quiet for any length of time. A thread waits on it, so that no one else must.
    pub fn stream(mut stream: impl Read + Send + 'static) -> Self {
        let (sender, blocks) = sync_channel(8);
        thread::spawn(move || {
            // Unlike the adapter for files, a bare decoder does not hold back a first line of under three bytes.
            let (mut decoder, mut buffer) = (encoding_rs::UTF_8.new_decoder(), vec![0; BLOCK_BYTES]);
            loop {
                let block = match stream.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    read => read.map(|length| {
                        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(length).unwrap_or(0));
                        let _ = decoder.decode_to_string(&buffer[..length], &mut text, false);
                        text.into_bytes()
                    }),
                };
                if block.as_ref().is_ok_and(Vec::is_empty) {
                    continue;
                }
                if sender.send(block).is_err() {
                    return;
                }
            }
        });
        Self { bytes: Box::new(Stream { blocks, block: Cursor::default() }), is_stream: true, head_left: HEAD_BYTES }
    }

    /// As [`Read::read`], with [`ErrorKind::TimedOut`] when a stream has nothing yet.
    pub(super) fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.bytes.read(buffer)?;
        let head = length.min(self.head_left);
        self.head_left -= head;
        refuse_binary(&buffer[..head])?;
        Ok(length)
    }
}

/// One message serves a user better than an error for each line of a workbook.
fn refuse_binary(decoded_head: &[u8]) -> io::Result<()> {
    if decoded_head.contains(&0) {
        return Err(io::Error::other("this is not text in UTF-8; save it as that, and a spreadsheet as CSV"));
    }
    Ok(())
}

/// All of a text file, or of standard input for `-`, not yet decoded. One of over `most_mib` MiB is refused.
pub fn read_whole(path: &Path, most_mib: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("the input is larger than the limit of {most_mib} MiB"));
    let (mut bytes, most) = (Vec::new(), most_mib << 20);
    let mut source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin().lock())
    } else {
        let file = File::open(path)?;
        bytes.try_reserve(
            Some(file.metadata()?.len()).filter(|&length| length <= most).ok_or_else(too_large)? as usize
        )?;
        Box::new(file)
    };
    let head = source.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut bytes)?;
    refuse_binary(encoding_rs::UTF_8.decode(&bytes).0.as_bytes())?;
    source.by_ref().take(most.saturating_sub(head as u64)).read_to_end(&mut bytes)?;
    let is_cut = bytes.len() as u64 >= most && source.read(&mut [0])? > 0;
    if is_cut { Err(too_large()) } else { Ok(bytes) }
}

struct Stream {
    blocks: Receiver<io::Result<Vec<u8>>>,
    block: Cursor<Vec<u8>>,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.block.position() == self.block.get_ref().len() as u64 {
            self.block = match self.blocks.recv_timeout(WAIT) {
                Ok(block) => Cursor::new(block?),
                Err(RecvTimeoutError::Timeout) => return Err(ErrorKind::TimedOut.into()),
                Err(RecvTimeoutError::Disconnected) => return Ok(0),
            };
        }
        self.block.read(buffer)
    }
}
