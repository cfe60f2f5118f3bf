/** The numbers in a call's row. Null is -1, and a text is its index among the table's names. */
export const enum Column {
  id,
  rank,
  at,
  session,
  task,
  branch,
  model,
  estimated,
  apiCalls,
  cost,
  input,
  cacheRead,
  cacheWrite,
  cacheWrite1h,
  output,
  /** How many there are. */
  width,
}
