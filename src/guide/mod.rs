//! The manual. None of it is needed for the seven functions on the front page.

/// Makes a module of each page, so that its code runs as a test.
macro_rules! pages {
    ($($(#[$attribute:meta])* $page:ident,)*) => {$(
        #[doc = include_str!(concat!(stringify!($page), ".md"))]
        $(#[$attribute])*
        pub mod $page {}
    )*};
}

pages! {
    porting,
    #[cfg(feature = "spawn")]
    unity,
    sizing,
    recipes,
    guarantees,
    // Rustdoc cannot follow the page's link to the chart, so it gets the drawing itself.
    #[doc = "<style>img[src='performance.svg'] { display: none }</style><div>"]
    #[doc = include_str!("performance.svg")]
    #[doc = "</div>"]
    performance,
    changelog,
    internals,
}
