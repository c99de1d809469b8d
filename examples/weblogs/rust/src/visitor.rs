//! What a request's headers tell about the visitor.

/// The first match wins: Edge also claims to be Chrome, and Chrome to be Safari.
const BROWSERS: [(&str, &str); 9] = [
    ("bot", "crawler"),
    ("spider", "crawler"),
    ("curl/", "script"),
    ("wget/", "script"),
    ("python", "script"),
    ("edg/", "Edge"),
    ("firefox/", "Firefox"),
    ("chrome/", "Chrome"),
    ("safari/", "Safari"),
];

pub(crate) fn browser(user_agent: &str) -> &'static str {
    let user_agent = user_agent.to_lowercase();
    BROWSERS.iter().find(|(mark, _)| user_agent.contains(mark)).map_or("unknown", |(_, name)| name)
}

/// The host of a referrer's URL, without any `www.`.
pub(crate) fn site(referrer: &str) -> Option<String> {
    let (_scheme, rest) = referrer.split_once("://")?;
    let host = rest.split(['/', ':', '?', '#']).next()?.to_lowercase();
    Some(host.strip_prefix("www.").unwrap_or(&host).to_owned())
}
