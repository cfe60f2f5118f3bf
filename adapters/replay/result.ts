/** How one script went. `replay --json` prints a list of these. */
export interface ScriptResult {
  /** The script's path, as it was given. */
  script: string;
  about: string | null;
  /** `failed`: an expectation was not met. `invalid`: the script itself is wrong. */
  status: "passed" | "failed" | "invalid";
  /** How many steps ran to their end, with definitions expanded. */
  steps: number;
  duration_ms: number;
  failure: { file: string; line: number; message: string } | null;
  /** The scratch folder, if it was kept. */
  scratch: string | null;
  /** The inspector's page for a failed script, if one was written. */
  page?: string;
}
