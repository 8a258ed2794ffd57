//! A form as the bytes of a request.
//!
//! A browser's `FormData` turns each line end into CRLF, so the multipart body is written here.

use std::sync::Arc;

use super::upload::Upload;

/// The web framework under AgentOS refuses a field that takes more bytes than this on the wire.
pub const MAX_FIELD_BYTES: usize = 1 << 20;

pub struct Encoded {
    pub content_type: String,
    pub chunks: Vec<Arc<[u8]>>,
}

/// `boundary` must be random, so that no text or file can hold it.
pub fn encode(fields: &[(&str, String)], files: &[Upload], boundary: &str) -> Encoded {
    let query = form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
    // Escaping can triple a text, and a part holds it as it is.
    if files.is_empty() && query.len() <= MAX_FIELD_BYTES {
        return Encoded { content_type: "application/x-www-form-urlencoded".into(), chunks: vec![bytes(&query)] };
    }
    let head = |name: &str| format!("--{boundary}\r\nContent-Disposition: form-data; name=\"{name}\"");
    let mut chunks = Vec::new();
    for (name, value) in fields {
        chunks.push(bytes(&format!("{}\r\n\r\n{value}\r\n", head(name))));
    }
    for file in files {
        let name = file.name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A").replace('\\', "\\\\");
        let mime = file.mime.replace(char::is_control, "");
        chunks.push(bytes(&format!("{}; filename=\"{name}\"\r\nContent-Type: {mime}\r\n\r\n", head("files"))));
        chunks.extend([Arc::clone(&file.bytes), bytes("\r\n")]);
    }
    chunks.push(bytes(&format!("--{boundary}--\r\n")));
    Encoded { content_type: format!("multipart/form-data; boundary={boundary}"), chunks }
}

fn bytes(text: &str) -> Arc<[u8]> {
    text.as_bytes().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(encoded: &Encoded) -> String {
        String::from_utf8(encoded.chunks.concat()).unwrap()
    }

    #[test]
    fn line_ends_stay_as_typed_beside_a_file() {
        let file = Upload { name: "a\"b\n.txt".into(), mime: "text/plain".into(), bytes: bytes("x") };
        let body = text(&encode(&[("message", "one\ntwo".into())], &[file], "B"));
        assert!(body.contains("\r\n\r\none\ntwo\r\n--B\r\n"), "{body}");
        assert!(body.contains("filename=\"a%22b%0A.txt\""), "{body}");
    }

    #[test]
    fn a_text_that_escaping_would_push_over_the_limit_goes_unescaped() {
        let long = "你".repeat(MAX_FIELD_BYTES / 4);
        assert!(text(&encode(&[("message", long.clone())], &[], "B")).contains(&long));
        assert_eq!(text(&encode(&[("message", "你".into())], &[], "B")), "message=%E4%BD%A0");
    }
}
