import type { SessionState } from "../../../machines/session/events.ts";
import { html } from "./dom.ts";

/** A state's name after a dot of its colour. */
export function stateLabel(state: SessionState, text: string = state): HTMLElement {
  return html("span.state", { "data-state": state }, text);
}
