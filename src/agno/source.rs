//! What an answer rests on: passages from a knowledge base, and the provider's citations.

use crate::json::{Fields, Json, JsonBuf};
use crate::phrase::Phrase;

/// Unread, because the server repeats it with every token.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    Searches(JsonBuf),
    Citations(JsonBuf),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reference {
    pub title: String,
    pub url: Option<String>,
    pub excerpt: Option<String>,
    pub page: Option<String>,
    /// Names and values.
    pub metadata: Vec<(String, String)>,
    pub query: Option<String>,
    /// What the answer calls it, where the provider numbers its sources.
    pub number: Option<usize>,
}

/// One search of a knowledge base.
#[derive(Clone, Debug, PartialEq)]
pub struct Retrieval {
    pub query: String,
    pub seconds: Option<f64>,
    pub hits: usize,
}

impl Evidence {
    pub(super) fn all_in(fields: &Fields) -> Vec<Self> {
        let of = |key| fields.get(key).present().map(JsonBuf::from);
        of("references").map(Self::Searches).into_iter().chain(of("citations").map(Self::Citations)).collect()
    }

    pub fn retrievals(&self) -> Vec<Retrieval> {
        let Self::Searches(searches) = self else { return Vec::new() };
        let read = |search: Fields| Retrieval {
            query: search.text("query"),
            seconds: search.get("time").number(),
            hits: search.get("references").items().len(),
        };
        searches.json().objects().map(read).collect()
    }

    pub fn references(&self) -> Vec<Reference> {
        match self {
            Self::Searches(searches) => searches.json().objects().flat_map(|search| passages(&search)).collect(),
            Self::Citations(citations) => cited(&citations.json().fields()),
        }
    }
}

/// What a call of Agno's search tool looks for.
pub fn knowledge_query(tool: &str, args: &JsonBuf) -> Option<String> {
    tool.contains("search_knowledge").then(|| args.json().get("query").text())
}

fn passages(search: &Fields) -> Vec<Reference> {
    let query = search.get("query").some_text();
    let read = |item| Reference { query: query.clone(), ..Reference::read(item) };
    search.get("references").items().into_iter().map(read).collect()
}

fn cited(citations: &Fields) -> Vec<Reference> {
    // Agno keeps `raw` where it has made the list from annotations. Without it, the list is the provider's own.
    let is_numbered = citations.get("raw").present().is_none();
    let query = Some(citations.get("search_queries").texts().join(", ")).filter(|query| !query.is_empty());
    let pages = (1..).zip(citations.get("urls").items()).map(|(number, item)| Reference {
        number: is_numbered.then_some(number),
        query: query.clone(),
        ..Reference::read(item)
    });
    pages.chain(citations.get("documents").items().into_iter().map(Reference::read)).collect()
}

impl Reference {
    fn read(item: Json) -> Self {
        let fields = item.fields();
        let metadata = fields.get("meta_data").fields();
        let url = fields.get("url").some_text().or_else(|| metadata.get("url").some_text());
        let title = fields.first_text(&["title", "document_title", "name", "file_name"]).or_else(|| url.clone());
        let page = ["page", "page_number"].into_iter().find_map(|key| metadata.get(key).present());
        // A retriever of the user's own can return any object.
        let other = || (title.is_none()).then(|| item.display()).filter(|text| !text.is_empty());
        let excerpt = fields.first_text(&["cited_text", "content", "text"]).or_else(other);
        let filled = metadata.iter().filter(|(_, value)| value.present().is_some());
        Self {
            title: title.unwrap_or_else(|| Phrase::Reference.text()),
            url,
            excerpt,
            page: page.map(Json::display),
            metadata: filled.map(|(key, value)| (key.to_owned(), value.display())).collect(),
            ..Self::default()
        }
    }
}
