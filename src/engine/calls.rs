//! The tables through which the typed shell reaches the general paths.

use super::kind::{Calls, Kind, PoolCalls};
use super::{pool, recover, registry, take, ticket, top_up};

pub const fn general<K: Kind>() -> Calls<K> {
    Calls {
        take: take::take,
        guess: registry::hints::guess::<K>,
        recover: recover::recover_any,
        recover_hooked: recover::recover_hooked,
        recover_later: recover::recover_later,
        check_and_file: recover::check_and_file,
        destroy: recover::destroy,
        depart: ticket::depart,
        let_go: ticket::let_go::<K>,
    }
}

pub const fn of_pools<K: Kind>() -> PoolCalls<K> {
    PoolCalls {
        build: pool::build,
        make: pool::make,
        make_again: pool::make_again,
        set_max_size: pool::set_max_size,
        take_run: take::take_run,
        prewarm: top_up::prewarm,
        close: |sign| _ = registry::remove::<K>(sign),
    }
}
