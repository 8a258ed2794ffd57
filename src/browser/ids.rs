//! Random ids. `crypto.randomUUID` is missing on plain HTTP, and `getRandomValues` is not.

use leptos::prelude::window;

pub fn uuid() -> String {
    let mut bytes = [0; 16];
    let _ = window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut bytes));
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let digits = |(at, byte): (usize, &u8)| format!("{}{byte:02x}", if [4, 6, 8, 10].contains(&at) { "-" } else { "" });
    bytes.iter().enumerate().map(digits).collect()
}
