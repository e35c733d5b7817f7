//! The walk through an XML file that GraphML and GEXF share.

use std::borrow::Cow;

use quick_xml::events::{BytesStart, Event};

use crate::error::{Error, Result, detail, quoted};
use crate::limits;
use crate::source::{Text, newlines};

/// What a format makes of each element.
pub(super) trait Document {
    /// What is remembered of an open element.
    type Element;

    /// The format's name. In lower case, it is that of the outermost element.
    const NAME: &str;

    /// `open` has the elements round this one, the innermost last.
    fn start(
        &mut self,
        tag: &BytesStart,
        open: &[Self::Element],
        line: u64,
    ) -> Result<Self::Element>;

    /// Whether the text in `element` is wanted.
    fn has_text(element: &Self::Element) -> bool;

    /// Takes the text of an element that has some.
    fn text(&mut self, element: Self::Element, text: &str, open: &[Self::Element], line: u64);
}

pub(super) fn walk<D: Document>(text: &mut Text, document: &mut D) -> Result<()> {
    let (mut line, xml) = text.rest()?;
    let mut reader = quick_xml::Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut walk = Walk {
        document,
        open: Vec::new(),
        text: String::new(),
        graphs: 0,
    };
    let (mut counted, mut events) = (0, 0);
    loop {
        events += 1;
        crate::stop::check_at(events)?;
        let position = (reader.buffer_position() as usize).clamp(counted, xml.len());
        line += newlines(&xml.as_bytes()[counted..position]);
        counted = position;
        let event = reader.read_event().map_err(malformed);
        match event.and_then(|event| walk.handle(event, line)) {
            Ok(true) => {}
            Ok(false) => return Ok(()),
            Err(error) => {
                return Err(error
                    .on_line(line)
                    .or_remedy("correct the file, or save it again"));
            }
        }
    }
}

struct Walk<'a, D: Document> {
    document: &'a mut D,
    open: Vec<D::Element>,
    /// The text since the last element that has some began.
    text: String,
    graphs: usize,
}

impl<D: Document> Walk<'_, D> {
    /// Returns false at the end of the file.
    fn handle(&mut self, event: Event, line: u64) -> Result<bool> {
        match event {
            Event::Start(_) if self.open.len() == limits::NESTING => return Err(limits::too_deep()),
            Event::Start(tag) if self.open.is_empty() && !is_named(&tag, D::NAME) => {
                let root = quoted(&String::from_utf8_lossy(tag.local_name().as_ref()));
                return Err(
                    Error::new(format!("it is a {root} document, not {}", D::NAME))
                        .remedy("save the graph as GraphML, GEXF or an edge list"),
                );
            }
            Event::Start(tag) => {
                self.graphs += usize::from(self.open.len() == 1 && is_named(&tag, "graph"));
                if self.graphs > 1 {
                    return Err(Error::new("a second graph starts here")
                        .remedy("save each to a file of its own"));
                }
                let element = self.document.start(&tag, &self.open, line)?;
                if D::has_text(&element) {
                    self.text.clear();
                }
                self.open.push(element);
            }
            Event::End(_) => {
                if let Some(element) = self.open.pop().filter(D::has_text) {
                    if !self.text.trim().is_empty() {
                        (self.document).text(element, self.text.trim(), &self.open, line);
                    }
                    self.text.clear();
                }
            }
            Event::Text(text) => self.text += &text.decode().map_err(malformed)?,
            Event::CData(text) => self.text += &text.decode().map_err(malformed)?,
            Event::GeneralRef(name) => {
                let entity = format!("&{};", name.decode().map_err(malformed)?);
                self.text += &quick_xml::escape::unescape(&entity).map_err(malformed)?;
            }
            Event::Eof if self.open.is_empty() => return Ok(false),
            Event::Eof => {
                return Err(Error::new(
                    "the file is cut short: an element is still open",
                ));
            }
            _ => {}
        }
        Ok(true)
    }
}

fn is_named(tag: &BytesStart, name: &str) -> bool {
    (tag.local_name().as_ref()).eq_ignore_ascii_case(name.as_bytes())
}

/// Whether the outermost element of the file that starts with `sample` is called `name`.
pub(super) fn has_root(sample: &str, name: &str) -> bool {
    let mut reader = quick_xml::Reader::from_str(sample);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => return is_named(&tag, name),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

fn malformed(error: impl std::fmt::Display) -> Error {
    let detail = detail(error);
    Error::new(format!("the XML is cut short or damaged ({detail})"))
}

/// The value of the attribute `name`. Entities that the file defines are never expanded.
pub(super) fn attribute<'a>(tag: &'a BytesStart, name: &str) -> Result<Option<Cow<'a, str>>> {
    let found = tag.try_get_attribute(name).map_err(malformed)?;
    found
        .map(|attribute| attribute.unescape_value().map_err(malformed))
        .transpose()
}

pub(super) fn required<'a>(tag: &'a BytesStart, name: &str) -> Result<Cow<'a, str>> {
    let value = attribute(tag, name)?.filter(|value| !value.is_empty());
    value.ok_or_else(|| {
        Error::new(format!(
            "this {} has no {name}",
            String::from_utf8_lossy(tag.local_name().as_ref())
        ))
    })
}
