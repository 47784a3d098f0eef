//! The page.

fn main() {
    plandiff::web::crash::show_panics();
    leptos::mount::mount_to_body(plandiff::web::ui::App);
}
