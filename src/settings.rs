//! A pool's cap and hooks, with the item type erased.

/// The moments at which a pool calls user code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Take,
    Recover,
    Destroy,
    Keep,
}

/// At most one hook for each step.
#[derive(Clone)]
pub struct HookSet<H>([Option<H>; 4]);

impl<H> HookSet<H> {
    pub const fn new() -> Self {
        Self([None, None, None, None])
    }

    #[inline]
    pub fn get(&self, step: Step) -> Option<&H> {
        self.0[step as usize].as_ref()
    }

    pub fn slot(&mut self, step: Step) -> &mut Option<H> {
        &mut self.0[step as usize]
    }

    /// Whether a take or a recover calls user code: its own hook, or `keep_if`.
    #[inline]
    pub fn affects(&self, step: Step) -> bool {
        self.get(step).is_some() || self.get(Step::Keep).is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }
}

#[derive(Clone)]
pub struct Settings<Hooks> {
    pub max_idle: usize,
    pub hooks: Option<Hooks>,
}

impl<Hooks> Default for Settings<Hooks> {
    fn default() -> Self {
        Self { max_idle: usize::MAX, hooks: None }
    }
}
