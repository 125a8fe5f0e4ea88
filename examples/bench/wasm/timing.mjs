const ROUNDS = 21;

function nanos(job) {
  const start = performance.now();
  job();
  return (performance.now() - start) * 1e6;
}

// Runs the jobs in turn, again and again, and returns the median nanoseconds of each.
export function medians(jobs) {
  const rounds = Array.from({ length: ROUNDS }, () => jobs.map(nanos));
  return jobs.map((_, at) => rounds.map((round) => round[at]).sort((a, b) => a - b)[ROUNDS >> 1]);
}
