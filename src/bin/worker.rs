//! The analysis worker.

fn main() {
    plandiff::web::worker::serve();
}
