// How far a pipeline has come in event time, in milliseconds, or null if nobody knows.

export function leastWatermark(inputs) {
  const times = inputs.flatMap(input => (input.watermark ? Date.parse(input.watermark) : []));
  return times.length ? times.reduce((a, b) => Math.min(a, b)) : null;
}

/** Beside a stream, a table is left out: one that seldom changes has an old time, but is not behind. */
export function watermarkOf(tasks, { steps }) {
  const tables = new Set(steps.filter(step => step.kind === 'TABLE').map(step => step.topic));
  const inputs = tasks.flatMap(task => task.inputs);
  return leastWatermark(inputs.filter(input => !tables.has(input.topic))) ?? leastWatermark(inputs);
}
