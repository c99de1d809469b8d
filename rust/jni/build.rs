//! Links the bridge so that it is never unloaded.
//!
//! The JVM closes a library when its class loader is collected, while threads that have run the
//! library's code live on. macOS needs no flag, as it never unloads a library with thread-locals.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
