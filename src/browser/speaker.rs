//! Plays sound that is still arriving.

use web_sys::{AudioContext, AudioScheduledSourceNode};

/// A piece that comes a little late then still joins the one before it.
const HEAD_START_SECONDS: f64 = 0.15;

/// It falls silent when it is dropped.
pub struct Speaker {
    context: AudioContext,
    /// When all that it has been given will have been played.
    busy_until: f64,
}

impl Speaker {
    pub fn new() -> Option<Self> {
        Some(Self { context: AudioContext::new().ok()?, busy_until: 0.0 })
    }

    pub fn play(&mut self, levels: &[f32], rate: u32) -> Option<()> {
        let buffer = self.context.create_buffer(1, levels.len() as u32, rate as f32).ok()?;
        buffer.copy_to_channel(levels, 0).ok()?;
        let source = self.context.create_buffer_source().ok()?;
        source.set_buffer(Some(&buffer));
        source.connect_with_audio_node(&self.context.destination()).ok()?;
        let now = self.context.current_time();
        let start = if self.busy_until > now { self.busy_until } else { now + HEAD_START_SECONDS };
        AudioScheduledSourceNode::start_with_when(&source, start).ok()?;
        self.busy_until = start + buffer.duration();
        Some(())
    }

    pub fn seconds_left(&self) -> f64 {
        (self.busy_until - self.context.current_time()).max(0.0)
    }
}

impl Drop for Speaker {
    fn drop(&mut self) {
        let _ = self.context.close();
    }
}
