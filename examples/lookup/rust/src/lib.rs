//! Adds each order's country, which an HTTP server knows.

use ferrow::{Params, Setup, SetupError};
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioExecutor;

#[derive(ferrow::Row)]
struct Order {
    id: i64,
    customer: i32,
}

#[derive(ferrow::Row)]
struct Located {
    id: i64,
    /// Null for a customer that the server does not know.
    country: Option<String>,
}

/// One pool of connections for all of a subtask's calls.
struct Directory {
    client: Client<HttpConnector, String>,
    url: String,
}

impl Setup for Directory {
    fn setup(params: &Params) -> Result<Self, SetupError> {
        let client = Client::builder(TokioExecutor::new()).build_http();
        Ok(Self { client, url: params.get("url")? })
    }
}

#[ferrow::map]
async fn locate(
    directory: &Directory,
    order: Order,
) -> Result<Located, Box<dyn std::error::Error>> {
    let url = format!("{}/{}", directory.url, order.customer).parse()?;
    let (head, body) = directory.client.get(url).await?.into_parts();
    let body = body.collect().await?.to_bytes();
    let country = match head.status {
        StatusCode::OK => Some(String::from_utf8(body.into())?),
        StatusCode::NOT_FOUND => None,
        other => return Err(format!("the server answered {other}").into()),
    };
    Ok(Located { id: order.id, country })
}

ferrow::export!(locate);
