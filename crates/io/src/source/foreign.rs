//! Names the files that people try and no reader takes, which is more help than "binary data".

use infer::archive;

use crate::error::{Error, Result};

pub(crate) const HDF5: &[u8] = b"\x89HDF\r\n";
const UNPACK: &str = "unpack it first";

pub(super) fn refuse(head: &[u8]) -> Result<()> {
    let starts = |magic: &[u8]| head.starts_with(magic);
    let (what, remedy) = if archive::is_xz(head) {
        let remedy = "decompress it first, or pipe it in with `xzcat FILE |` and the path -";
        ("compressed with xz", remedy)
    } else if archive::is_7z(head) {
        ("a 7-Zip archive", UNPACK)
    } else if archive::is_rar(head) {
        ("a RAR archive", UNPACK)
    } else if archive::is_msi(head) {
        let remedy = "save it as .xlsx, CSV or plain text";
        ("a binary Office document", remedy)
    // Infer takes text with "mustard" or "%PDF" in it for tar or PDF, and knows none of the rest.
    } else if archive::is_tar(head) && head[257..].iter().take(8).any(|&byte| byte == 0) {
        ("a tar archive", UNPACK)
    } else if starts(b"\xFF\xFE\0\0") || starts(b"\0\0\xFE\xFF") {
        ("text in UTF-32", "save it as UTF-8")
    } else if starts(b"%PDF-1.") {
        ("a binary PDF document", "extract its text first")
    } else if starts(b"ARROW1\0") {
        ("a binary Arrow file", "save the table as Parquet or CSV")
    } else if starts(HDF5) {
        let remedy =
            "an .h5ad file gives only vectors or columns, and must not be compressed or piped";
        ("a binary HDF5 file", remedy)
    } else if starts(b"\xBA\x16\x4F\x2F") {
        ("a binary fastText model", "use its .vec file")
    } else if starts(b"\x80\x04\x95") || starts(b"\x80\x05\x95") {
        let remedy = "save the data as text, or with numpy.save";
        ("a binary Python pickle", remedy)
    } else if starts(b"version https://git-lfs.") {
        ("a Git LFS pointer and not the data", "run `git lfs pull`")
    } else {
        return Ok(());
    };
    Err(Error::new(format!("it is {what}")).remedy(remedy))
}
