//! A request as a command or a program. The token comes from the environment, so the text holds none.

use super::routes::{Body, Call};
use super::upload::Upload;
use crate::json::JsonBuf;

pub const TOKEN_VARIABLE: &str = "AGENTOS_TOKEN";

fn form(call: &Call) -> (&[(&'static str, String)], &[Upload]) {
    if let Body::Form { fields, files } = &call.body { (fields, files) } else { (&[], &[]) }
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// For `printf %b`. A terminal would act on a pasted control character.
fn escaped(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' => r"\\".into(),
        _ if c.is_ascii_control() && c != '\n' => format!("\\0{:03o}", u32::from(c)),
        _ => String::from(c),
    };
    text.chars().map(escape).collect()
}

/// The message goes through a pipe, since an argument cannot be long or hold every character.
pub fn curl(server: &str, call: &Call) -> String {
    let (fields, files) = form(call);
    let (text_option, piped) = if files.is_empty() {
        ("--data-urlencode", "--data-urlencode message@-")
    } else {
        ("--form-string", "--form 'message=<-'")
    };
    let mut pipe = String::new();
    let mut lines = vec![
        format!("curl --no-buffer --globoff {}", quoted(&format!("{server}{}", call.path))),
        format!("--header \"Authorization: Bearer ${TOKEN_VARIABLE}\""),
    ];
    for (name, value) in fields {
        if *name == "message" {
            pipe = format!("printf %b {} |\n", quoted(&escaped(value)));
            lines.push(piped.into());
        } else {
            let value = value.replace(|c: char| c.is_control(), " ");
            lines.push(format!("{text_option} {}", quoted(&format!("{name}={value}"))));
        }
    }
    let part = |file: &Upload| format!("files=@{};type={}", literal(&local_name(file)), file.mime);
    lines.extend(files.iter().map(|file| format!("--form {}", quoted(&part(file)))));
    pipe + &lines.join(" \\\n  ")
}

/// A name from a recording must not point outside the folder that the command runs in.
fn local_name(file: &Upload) -> String {
    format!("./{}", file.name.replace(|c: char| c.is_control() || "/\\".contains(c), "_"))
}

/// A JSON string is a Python string too.
fn literal(text: &str) -> String {
    JsonBuf::of(text).json().raw().to_owned()
}

pub fn python(server: &str, call: &Call) -> String {
    let (fields, files) = form(call);
    let data: String = fields.iter().map(|(name, value)| format!("    \"{name}\": {},\n", literal(value))).collect();
    let part = |file: &Upload| {
        format!(
            "(\"files\", ({}, open({}, \"rb\"), {}))",
            literal(&file.name),
            literal(&local_name(file)),
            literal(&file.mime)
        )
    };
    let parts = files.iter().map(part).collect::<Vec<_>>().join(", ");
    let files = if parts.is_empty() { String::new() } else { format!(", files=[{parts}]") };
    let url = literal(&format!("{server}{}", call.path));
    format!(
        r#"import os

import httpx

url = {url}
token = os.environ.get("{TOKEN_VARIABLE}")
headers = {{"Authorization": f"Bearer {{token}}"}} if token else {{}}
data = {{
{data}}}
with httpx.stream("POST", url, headers=headers, data=data{files}, timeout=None) as response:
    for line in response.raise_for_status().iter_lines():
        print(line)
"#
    )
}
