//! The page.

fn main() {
    // Without a hook, a panic reaches the console only as "unreachable". A release build has no messages to show.
    #[cfg(debug_assertions)]
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&panic.to_string().into())));
    leptos::mount::mount_to_body(plandiff::web::ui::App);
}
