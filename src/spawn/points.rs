//! Where spawned items appear.

use super::error::SpawnError;
use super::selector::{Selector, pick};

/// A value that can be put at a spawn point of your own type `P`.
///
/// ```
/// use laya_pool::Pool;
/// use laya_pool::spawn::{Place, Spawner};
///
/// #[derive(Default)]
/// struct Coin { x: i32, y: i32 }
///
/// impl Place<(i32, i32)> for Coin {
///     fn place(&mut self, point: (i32, i32)) { (self.x, self.y) = point; }
/// }
///
/// let mut coins = Spawner::new(Pool::builder("Coin", Coin::default).build());
/// let id = coins.spawn_at((3, 4));
/// assert_eq!(coins.get(id).unwrap().y, 4);
/// ```
pub trait Place<P> {
    /// Puts the value at `point`. It runs before the pool's take hook.
    fn place(&mut self, point: P);
}

/// The spawn points of a [`Spawner`](super::Spawner) with their selector, as part of its type.
#[derive(Debug)]
pub struct Points<P, S> {
    /// Never empty.
    points: Vec<P>,
    selector: S,
}

impl<P, S: Selector> Points<P, S> {
    pub(super) fn new(points: Vec<P>, selector: S) -> Result<Self, SpawnError> {
        if points.is_empty() {
            return Err(SpawnError::NoPoints);
        }
        selector.check(points.len())?;
        Ok(Self { points, selector })
    }
}

/// The [`Points`] at which a `T` can be placed, or `()` for a spawner without any.
///
/// Generic code needs this bound to spawn. It cannot be implemented elsewhere.
///
/// ```
/// use laya_pool::Pool;
/// use laya_pool::spawn::{Placement, Spawner};
///
/// fn wave<P: Placement<u32>>(spawner: &mut Spawner<Pool<u32>, (), P>) -> usize {
///     spawner.spawn_many(3).len()
/// }
/// assert_eq!(wave(&mut Spawner::new(Pool::builder("Coin", || 5).build())), 3);
/// ```
#[expect(private_bounds, reason = "it seals the trait")]
pub trait Placement<T: ?Sized>: PickPoint<T> {}

impl<T: ?Sized> Placement<T> for () {}

impl<T: ?Sized + Place<P>, P: Clone, S: Selector> Placement<T> for Points<P, S> {}

pub(crate) trait PickPoint<T: ?Sized> {
    /// Picks before the take, so that an error costs no item.
    fn next(&mut self) -> Result<impl FnMut(&mut T), SpawnError>;
}

impl<T: ?Sized> PickPoint<T> for () {
    fn next(&mut self) -> Result<impl FnMut(&mut T), SpawnError> {
        Ok(|_: &mut T| ())
    }
}

impl<T: ?Sized + Place<P>, P: Clone, S: Selector> PickPoint<T> for Points<P, S> {
    fn next(&mut self) -> Result<impl FnMut(&mut T), SpawnError> {
        let point = &self.points[pick(&mut self.selector, self.points.len())?];
        Ok(|value: &mut T| value.place(point.clone()))
    }
}
