//! Which files a server takes, and under which content type.

use std::sync::Arc;

use super::media::{Media, MediaKind, MediaSource};

pub const MAX_FILE_MB: usize = 25;
pub const MAX_FILES: usize = 20;

const MEDIA: &str = "image/png image/jpeg image/gif image/webp image/bmp image/tiff image/avif image/heic image/heif \
    audio/wav audio/mp3 audio/mpeg audio/ogg audio/mp4 audio/m4a audio/aac audio/flac video/mp4 video/webm \
    video/quicktime video/mpeg video/x-flv video/wmv video/3gpp application/pdf \
    application/vnd.openxmlformats-officedocument.wordprocessingml.document";
const TEXT: &str = "application/json text/html text/css text/csv text/xml text/javascript";
const SINCE_V3: &str = "application/msword application/vnd.ms-excel application/vnd.ms-powerpoint application/zip \
    application/vnd.openxmlformats-officedocument.spreadsheetml.sheet \
    application/vnd.openxmlformats-officedocument.presentationml.presentation";

#[derive(Clone, Debug, PartialEq)]
pub struct Upload {
    pub name: String,
    pub mime: String,
    pub bytes: Arc<[u8]>,
}

/// Why a file is not attached.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileRefusal {
    Empty,
    TooLarge,
    NotUtf8,
    OtherType,
    Unreadable,
    TooMany,
    ForWorkflow,
}

impl Upload {
    /// Asked before a file is read, so that a huge one is refused at once.
    pub fn check_size(bytes: f64) -> Result<(), FileRefusal> {
        if bytes == 0.0 {
            Err(FileRefusal::Empty)
        } else if bytes > (MAX_FILE_MB << 20) as f64 {
            Err(FileRefusal::TooLarge)
        } else {
            Ok(())
        }
    }

    /// `label` is the browser's guess from the extension, which takes TypeScript for video and CSV for Excel.
    pub fn accept(name: &str, label: &str, bytes: Vec<u8>, is_v3: bool) -> Result<Self, FileRefusal> {
        let label = match label {
            "audio/x-wav" | "audio/wave" => "audio/wav",
            "audio/x-m4a" => "audio/m4a",
            "application/x-zip-compressed" => "application/zip",
            other => other,
        };
        let is_in = |list: &str| list.split(' ').any(|known| known == label);
        let is_text = !bytes.contains(&0) && std::str::from_utf8(&bytes).is_ok();
        let mime = match is_text {
            _ if is_in(MEDIA) => label,
            true if is_in(TEXT) => label,
            true => "text/plain",
            false if is_v3 && is_in(SINCE_V3) => label,
            false if label.starts_with("text/") => return Err(FileRefusal::NotUtf8),
            false => return Err(FileRefusal::OtherType),
        };
        Ok(Self { name: name.to_owned(), mime: mime.to_owned(), bytes: bytes.into() })
    }

    pub fn media(&self) -> Media {
        let kinds = [MediaKind::Image, MediaKind::Audio, MediaKind::Video];
        let kind = kinds.into_iter().find(|kind| self.mime.starts_with(kind.name())).unwrap_or(MediaKind::File);
        let source = MediaSource::Bytes(Arc::clone(&self.bytes));
        Media { kind, id: None, name: self.name.clone(), mime: self.mime.clone(), source }
    }

    /// An attachment again, if its bytes are at hand.
    pub fn of_media(media: &Media) -> Option<Self> {
        let MediaSource::Bytes(bytes) = &media.source else { return None };
        Some(Self { name: media.name.clone(), mime: media.mime.clone(), bytes: Arc::clone(bytes) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mime(label: &str, bytes: &[u8], is_v3: bool) -> Result<String, FileRefusal> {
        Upload::accept("f", label, bytes.to_vec(), is_v3).map(|upload| upload.mime)
    }

    #[test]
    fn text_goes_through_whatever_its_label() {
        for label in ["", "video/mp2t", "application/vnd.ms-excel", "text/markdown", "image/svg+xml"] {
            assert_eq!(mime(label, "let é".as_bytes(), true).unwrap(), "text/plain");
        }
    }

    #[test]
    fn other_files_need_a_type_that_the_server_takes() {
        assert_eq!(mime("image/png", b"\x89PNG\0", false).unwrap(), "image/png");
        assert_eq!(mime("application/zip", b"PK\0", true).unwrap(), "application/zip");
        assert!(mime("application/zip", b"PK\0", false).is_err());
        assert_eq!(mime("text/csv", b"caf\xe9", true), Err(FileRefusal::NotUtf8));
    }
}
