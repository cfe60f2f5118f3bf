import type { Chart } from "../chart-layout.ts";
import type { Heading } from "../view.ts";
import { type Child, html } from "./dom.ts";
import type { Connection } from "./source.ts";
import { statechart } from "./statechart.ts";

/** What to do when there is no session to show, above the machine that one will move through. */
export function emptyState({ enabled }: Heading, connection: Connection, chart: Chart): HTMLElement {
  const command = (text: string) => html("code", {}, text);
  const steps: Child[][] = [
    enabled ? [] : ["Run ", command("turnbook enable"), " in your repository to install the hooks."],
    ["Start your coding agent there and give it a prompt."],
    [
      connection === "snapshot"
        ? "Inspect again to see the session."
        : "Its session appears here as the first hook fires.",
    ],
  ];
  return html(
    "div.empty",
    {},
    html("h1", {}, enabled ? "No sessions yet" : "Turnbook is not recording here"),
    html("ol", {}, ...steps.filter((step) => step.length > 0).map((step) => html("li", {}, ...step))),
    html(
      "p",
      {},
      "Nothing shows up? ",
      command("turnbook doctor"),
      " checks the hooks. To look at a scripted session instead, run ",
      command("turnbook --inspect script.yaml"),
      ".",
    ),
    statechart(chart).element,
  );
}
