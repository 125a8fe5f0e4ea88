//! The way into the engine, for both kinds of item.

/// Declares or defines the engine's entry points.
///
/// A generic function is compiled in each crate that calls it. These wrappers are not generic, so
/// the engine is compiled once, here, with this crate's optimisation level. The warm recover is
/// inlined into the caller, but not in a debug build, where that only bloats it.
macro_rules! entry_points {
    ($mode:ident) => {
        $crate::engine::entry::entry_points! { @chains $mode }
        $crate::engine::entry::entry_points! { @all $mode
            #[inline(never)]
            take::take(to: &To<'_, Self>, item_type: ItemType, place: SetUp<'_>, caller: Caller)
                -> Taken<Self>;
            #[inline(never)]
            take::take_locked<'a>(
                lane: &'a LanePtr<Self>, shard: Guard<'a, Self>, key: &Key<'_, Self>,
                place: SetUp<'_>, caller: Caller
            ) -> Taken<Self>;
            #[cold] #[inline(never)]
            take::take_slowly(key: &Key<'_, Self>, hash: u64, place: SetUp<'_>, caller: Caller)
                -> Taken<Self>;
            #[inline(never)]
            take::take_unhooked(config: &Config<Self>, caller: Caller) -> Option<Live<Self>>;
            #[inline(never)]
            take::admit(
                key: &Key<'_, Self>, hold: Option<Hold<Self>>, item: Self::Item,
                place: SetUp<'_>, caller: Caller
            ) -> Live<Self>;
            #[cold] #[inline(never)]
            credit::set_record(shard: &mut Shard<Self>) -> bool;

            #[cfg_attr(not(debug_assertions), inline(always))]
            recover::recover(
                to: &To<'_, Self>, item_type: ItemType, item: Self::Item, ticket: Ticket<Self>
            ) -> Recovered;
            #[inline(never)]
            recover::recover_hooked(
                to: &To<'_, Self>, item_type: ItemType, hooks: &Hooks<Self>, item: Self::Item,
                ticket: Ticket<Self>
            ) -> Recovered;
            #[cold] #[inline(never)]
            filing::recover_slowly(key: &Key<'_, Self>, item: Self::Item, ticket: Ticket<Self>)
                -> Recovered;

            #[inline(never)]
            ticket::count_drop(site: Site<Self>) -> ();
            #[inline(never)]
            ticket::count_move(site: Site<Self>) -> ();
            #[inline(never)]
            ticket::let_go(lane: &LanePtr<Self>) -> ();
            #[inline(never)]
            search::hold(key: &Key<'_, Self>) -> Option<Hold<Self>>;
            #[inline(never)]
            top_up::top_up(
                key: &Key<'_, Self>, goal: usize, make: &mut dyn FnMut() -> Self::Item
            ) -> usize;

            #[inline(never)]
            config::build(draft: Draft<Self>) -> Self::Counted<Config<Self>>;
            #[inline(never)]
            config::make(config: &Config<Self>) -> Self::Item;
            #[inline(never)]
            config::set_max_size(config: &Config<Self>, count: usize) -> ();
            #[cold] #[inline(never)]
            config::is_foreign(config: &Config<Self>, origin: &LanePtr<Self>) -> bool;
        }
    };
    (@chains declare) => {
        /// A hook that runs `first` and then `second`.
        fn chain_edits(first: Box<Self::Edit>, second: Box<Self::Edit>) -> Box<Self::Edit>;

        /// A predicate that holds if both do.
        fn chain_asks(first: Box<Self::Ask>, second: Box<Self::Ask>) -> Box<Self::Ask>;
    };
    (@chains define) => {
        fn chain_edits(first: Box<Self::Edit>, second: Box<Self::Edit>) -> Box<Self::Edit> {
            Box::new(move |value| {
                first(value);
                second(value);
            })
        }

        fn chain_asks(first: Box<Self::Ask>, second: Box<Self::Ask>) -> Box<Self::Ask> {
            Box::new(move |value| first(value) && second(value))
        }
    };
    (@all $mode:ident $(
        $(#[$attribute:meta])*
        $module:ident::$name:ident $(<$life:lifetime>)?($($argument:ident: $type:ty),*) -> $result:ty;
    )*) => {$(
        $crate::engine::entry::entry_points! { @$mode
            $(#[$attribute])* $module::$name $(<$life>)?($($argument: $type),*) -> $result
        }
    )*};
    (@declare $(#[$attribute:meta])* $module:ident::$name:ident $(<$life:lifetime>)?($($all:tt)*) -> $result:ty) => {
        fn $name $(<$life>)?($($all)*) -> $result;
    };
    (@define
        $(#[$attribute:meta])*
        $module:ident::$name:ident $(<$life:lifetime>)?($($argument:ident: $type:ty),*) -> $result:ty
    ) => {
        $(#[$attribute])*
        fn $name $(<$life>)?($($argument: $type),*) -> $result {
            $crate::engine::$module::$name::<Self>($($argument),*)
        }
    };
}

pub(super) use entry_points;
