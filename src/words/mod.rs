//! The words of the interface. They are in `locales/`, and lower layers' enums get theirs here.

pub mod dates;
pub mod figures;
mod mistakes;
mod names;
mod phrases;

pub use runlane_words::i18n::Locale;

use crate::phrase::Phrase;

pub fn locale() -> Locale {
    Locale::default()
}

/// Call before anything is shown.
pub fn prepare() {
    Phrase::set_wording(phrases::text);
}

/// `t!(section.key)` is a `&'static str`. With variables, as in `t!(section.key, name, error = why)`, it is a `String`.
///
/// A plural's `count` comes first.
macro_rules! t {
    ($($key:ident).+) => {
        leptos_i18n::td_string!($crate::words::locale(), $($key).+)
    };
    ($($key:ident).+, count = $count:expr $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        leptos_i18n::td_string!(
            $crate::words::locale(),
            $($key).+,
            count = $crate::words::figures::Number::from($count)
            $(, $name = &$crate::words::t!(@value $name $($value)?) as &dyn std::fmt::Display)*
        )
    };
    ($($key:ident).+ $(, $name:ident $(= $value:expr)?)+ $(,)?) => {
        leptos_i18n::td_string!(
            $crate::words::locale(),
            $($key).+
            $(, $name = &$crate::words::t!(@value $name $($value)?) as &dyn std::fmt::Display)+
        )
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// A view, for a sentence with markup inside: `t_view!(section.key, name, <code> = <code />)`.
macro_rules! t_view {
    ($($arguments:tt)+) => {
        leptos_i18n::td!($crate::words::locale(), $($arguments)+)
    };
}

pub(crate) use {t, t_view};
