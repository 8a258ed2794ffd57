//! Records from the microphone.

use js_sys::Float32Array;
use wasm_bindgen::prelude::*;

pub const RATE: u32 = 16_000;

#[wasm_bindgen(inline_js = "
export const hasMicrophone = () => Boolean(navigator.mediaDevices);
export async function startRecording() {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  const recorder = new MediaRecorder(stream);
  // It also ends by itself, when the microphone is unplugged.
  const recorded = new Promise((done) => (recorder.ondataavailable = ({ data }) => done(data)));
  recorder.start();
  return {
    stop() {
      recorder.stop();
      stream.getTracks().forEach((track) => track.stop());
    },
    async levels(rate) {
      const sound = await new OfflineAudioContext(1, 1, rate).decodeAudioData(await (await recorded).arrayBuffer());
      return sound.getChannelData(0);
    },
  };
}
")]
extern "C" {
    type Recorder;
    /// Only a page on HTTPS or on localhost has one.
    #[wasm_bindgen(js_name = hasMicrophone)]
    pub fn is_offered() -> bool;
    #[wasm_bindgen(catch, js_name = startRecording)]
    async fn start_recording() -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method)]
    fn stop(this: &Recorder);
    #[wasm_bindgen(method, catch)]
    async fn levels(this: &Recorder, rate: u32) -> Result<JsValue, JsValue>;
}

/// The microphone is let go when this is dropped.
pub struct Recording(Recorder);

impl Recording {
    pub async fn start() -> Option<Self> {
        start_recording().await.ok().map(|recorder| Self(recorder.unchecked_into()))
    }

    /// One channel at `RATE`, between -1 and 1.
    pub async fn finish(self) -> Option<Vec<f32>> {
        self.0.stop();
        Some(self.0.levels(RATE).await.ok()?.unchecked_into::<Float32Array>().to_vec())
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        self.0.stop();
    }
}
