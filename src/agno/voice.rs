//! A spoken answer as the server sends it, and sound as a WAV file.

use std::io::Cursor;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::media::{Media, MediaKind, MediaSource};
use crate::json::{Fields, Json};

const USUAL_RATE: u32 = 24_000;
pub const WAV: &str = "audio/wav";

/// Samples of 16 bits, the low byte first.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sound {
    pub bytes: Vec<u8>,
    pub rate: u32,
    pub channels: u16,
}

#[derive(Clone, Debug, Default)]
pub struct Spoken {
    pub sound: Sound,
    pub transcript: String,
    /// It holds all that was said so far, and not only what is new.
    pub is_whole: bool,
}

/// Whether `response_audio` is bare samples, and no file.
pub(super) fn is_raw(audio: &Fields) -> bool {
    let stated = audio.first_text(&["mime_type", "format"]).unwrap_or_default();
    let is_file = || {
        BASE64_STANDARD
            .decode(audio.get("content").start(65).get(..64).unwrap_or_default())
            .is_ok_and(|start| infer::is_audio(&start))
    };
    stated.contains("pcm") || (stated.is_empty() && audio.get("url").present().is_none() && !is_file())
}

impl Spoken {
    pub(super) fn read(audio: Json) -> Option<Self> {
        let audio = audio.present()?.fields();
        let bytes = if is_raw(&audio) { samples(&audio.text("content")) } else { Vec::new() };
        let rate = audio.get("sample_rate").count().filter(|rate| (8_000..=96_000).contains(rate));
        let channels = audio.get("channels").count().filter(|channels| (1..=8).contains(channels));
        let sound =
            Sound { bytes, rate: rate.map_or(USUAL_RATE, |rate| rate as u32), channels: channels.unwrap_or(1) as u16 };
        Some(Self { sound, transcript: audio.text("transcript"), is_whole: true })
    }
}

/// OpenAI's base64 is encoded once more, and its pieces are joined with their padding.
fn samples(content: &str) -> Vec<u8> {
    let outer = BASE64_STANDARD.decode(content).unwrap_or_default();
    let mut inner = Vec::new();
    let mut pieces = outer.chunk_by(|one, next| *one != b'=' || *next == b'=');
    if pieces.all(|piece| BASE64_STANDARD.decode_vec(piece, &mut inner).is_ok()) { inner } else { outer }
}

impl Sound {
    pub fn of_levels(levels: &[f32], rate: u32) -> Self {
        let bytes = levels.iter().flat_map(|level| ((level * f32::from(i16::MAX)) as i16).to_le_bytes()).collect();
        Self { bytes, rate, channels: 1 }
    }

    fn frame_bytes(&self) -> usize {
        2 * usize::from(self.channels.max(1))
    }

    pub fn frames(&self) -> usize {
        self.bytes.len() / self.frame_bytes()
    }

    /// The first channel from a frame on, between -1 and 1.
    pub fn levels_from(&self, frame: usize) -> Vec<f32> {
        let level = |frame: &[u8]| f32::from(i16::from_le_bytes([frame[0], frame[1]])) / f32::from(i16::MAX);
        self.bytes.chunks_exact(self.frame_bytes()).skip(frame).map(level).collect()
    }

    pub fn to_wav(&self) -> Option<Vec<u8>> {
        let spec = WavSpec {
            channels: self.channels,
            sample_rate: self.rate,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = WavWriter::new(&mut file, spec).ok()?;
        for sample in self.bytes[..self.frames() * self.frame_bytes()].as_chunks().0 {
            writer.write_sample(i16::from_le_bytes(*sample)).ok()?;
        }
        writer.finalize().ok()?;
        Some(file.into_inner())
    }

    pub fn to_media(&self) -> Media {
        let source = self.to_wav().map_or(MediaSource::Missing, |bytes| MediaSource::Bytes(bytes.into()));
        Media { kind: MediaKind::Audio, id: None, name: "answer.wav".into(), mime: WAV.into(), source }
    }
}
