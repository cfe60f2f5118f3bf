import { addCharge } from "../../adapters/store/budget.ts";
import { requireRecorder } from "../../recorder/records.ts";
import { resolveSession } from "../../recorder/reports/sessions.ts";
import { openForReport } from "../open-records.ts";
import { parseCost } from "./amounts.ts";

/** `budget add USD --session ID` */
export async function run(amount: string, { session }: { session: string }): Promise<void> {
  const usd = parseCost(amount);
  const { store, now } = requireRecorder(await openForReport());
  addCharge(store, resolveSession(store, session).ref, usd, now);
}
