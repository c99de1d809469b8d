//! Decodes, parses and enriches a web server's access log, in the Common or Combined Log Format.

mod visitor;

use chrono::DateTime;
use ferrow::{Params, Setup, SetupError};
use regex::Regex;

/// A line as it is in the file.
#[derive(ferrow::Row)]
struct RawLine<'a> {
    number: i64,
    bytes: &'a [u8],
}

#[derive(ferrow::Row)]
struct Line {
    number: i64,
    text: String,
}

/// Gives nothing for a blank line.
#[ferrow::flat_map]
fn decode(RawLine { number, bytes }: RawLine<'_>) -> Option<Line> {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    let text = String::from_utf8_lossy(bytes).replace(BYTE_ORDER_MARK, "");
    let text = text.trim_matches(|letter| letter <= ' ');
    (!text.is_empty()).then(|| Line { number, text: text.to_owned() })
}

/// `Line` has `number` first. Fields bind by name, so their order here is free.
#[derive(ferrow::Row)]
struct LogLine<'a> {
    text: &'a str,
    number: i64,
}

#[derive(Debug, PartialEq, ferrow::Row)]
struct Hit<'a> {
    line: i64,
    client: &'a str,
    epoch_millis: i64,
    method: &'a str,
    path: &'a str,
    status: i32,
    bytes: Option<i64>,
    browser: &'static str,
    /// The other site that the visitor came from.
    referrer: Option<String>,
}

/// Made once for each subtask.
struct Parser {
    format: Regex,
    own_site: String,
}

impl Setup for Parser {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        let quoted = r#""((?:[^"\\]|\\.)*)""#;
        let format = format!(
            r#"^([^ ]+) [^ ]+ [^\[]+ \[([^\]]+)\] {quoted} ([0-9]{{3}}) ([0-9]{{1,18}}|-)(?:$| {quoted} {quoted}(?: |$))"#
        );
        Ok(Self { format: Regex::new(&format)?, own_site: params.get("site")? })
    }
}

#[ferrow::map]
fn parse<'a>(parser: &Parser, line: LogLine<'a>) -> Result<Hit<'a>, &'static str> {
    let groups =
        parser.format.captures(line.text).ok_or("not in the Common or Combined Log Format")?;
    let group = |index| groups.get(index).map_or("", |group| group.as_str());
    let time = DateTime::parse_from_str(group(2), "%d/%b/%Y:%H:%M:%S %z")
        .map_err(|_| "the time is not like 31/Dec/2025:23:59:59 +0100")?;
    let mut request = group(3).split(' ');
    let (Some(method), Some(target)) = (request.next(), request.next()) else {
        return Err("the request has no method and path");
    };
    Ok(Hit {
        line: line.number,
        client: group(1),
        epoch_millis: time.timestamp_millis(),
        method,
        path: target.split_once('?').map_or(target, |(path, _query)| path),
        status: group(4).parse().map_err(|_| "the status is not a number")?,
        bytes: group(5).parse().ok(),
        browser: visitor::browser(group(7)),
        referrer: visitor::site(group(6)).filter(|site| *site != parser.own_site),
    })
}

ferrow::export!(decode, parse);

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_text(text: &str) -> Result<Hit<'_>, &'static str> {
        let parser = Parser::setup(&Params::new().with("site", "shop.example")).unwrap();
        parse(&parser, LogLine { text, number: 1 })
    }

    #[test]
    fn decodes_text_and_drops_blank_lines() {
        let text_of = |bytes| decode(RawLine { number: 1, bytes }).map(|line| line.text);
        assert_eq!(text_of(b"\xef\xbb\xbf a\xff\t").as_deref(), Some("a\u{fffd}"));
        assert_eq!(text_of(b"  "), None);
    }

    #[test]
    fn parses_the_combined_format() {
        let text = r#"192.0.2.1 - - [01/Jan/1970:01:00:01 +0100] "GET /a?b HTTP/1.1" 200 5 "https://WWW.News.example/x" "curl/8""#;
        let expected = Hit {
            line: 1,
            client: "192.0.2.1",
            epoch_millis: 1000,
            method: "GET",
            path: "/a",
            status: 200,
            bytes: Some(5),
            browser: "script",
            referrer: Some("news.example".to_owned()),
        };
        assert_eq!(parse_text(text), Ok(expected));
    }

    #[test]
    fn parses_the_common_format() {
        let hit =
            parse_text(r#"::1 - - [01/Jan/1970:00:00:00 +0000] "HEAD / HTTP/1.0" 304 -"#).unwrap();
        assert_eq!((hit.bytes, hit.browser, hit.referrer), (None, "unknown", None));
    }

    #[test]
    fn refuses_a_line_that_is_cut_in_its_last_fields() {
        assert!(
            parse_text(r#"::1 - - [01/Jan/1970:00:00:00 +0000] "GET / HTTP/1.0" 200 1 "-" "cur"#)
                .is_err()
        );
    }

    #[test]
    fn refuses_a_date_that_does_not_exist() {
        let error = parse_text(r#"::1 - - [31/Feb/2025:00:00:00 +0000] "GET / HTTP/1.0" 200 1"#)
            .unwrap_err();
        assert!(error.starts_with("the time"));
    }
}
