//! The bridge inside the JVM: the natives of `io.ferrow.internal.loading.Bridge`.
//!
//! Each class loader gets a copy that stays mapped for good. So keep it small, and keep out
//! anything that takes a thread-local key, such as `std::thread::current`: a process has 1,024.

mod boundary;
mod codec;
mod natives;
mod replies;
mod sessions;
