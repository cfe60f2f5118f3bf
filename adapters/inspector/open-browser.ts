import { spawn } from "node:child_process";

/** Opens a URL in the user's browser. Where there is none, nothing happens: the URL was printed. */
export function openBrowser(url: string): void {
  const isMac = process.platform === "darwin";
  // Without a display, xdg-open would start a text browser.
  if (!isMac && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return;
  spawn(isMac ? "open" : "xdg-open", [url], { stdio: "ignore", detached: true }).on("error", () => {}).unref();
}
