import { charge } from "../../recorder/budget/charge.ts";
import { requireRecorder } from "../../recorder/records.ts";
import { resolveSession } from "../../recorder/reports/sessions.ts";
import { openForReport } from "../open-records.ts";
import { parseCost } from "./amounts.ts";

/** `budget add USD --session ID` */
export async function run(amount: string, { session }: { session: string }): Promise<void> {
  const usd = parseCost(amount);
  const recorder = requireRecorder(await openForReport());
  charge(recorder, resolveSession(recorder.store, session), usd);
}
