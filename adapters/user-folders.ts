import { join } from "node:path";

/** The user's home folder. */
export function home(): string {
  // Loaded only where it is needed, since every hook asks.
  return process.env.HOME || process.getBuiltinModule("node:os").homedir();
}

/** `~/.turnbook`: the linked executable, and what must be known across repositories. */
export function userFolder(): string {
  return join(home(), ".turnbook");
}

/** The path that installed hooks call. */
export function installedExecutable(): string {
  return join(userFolder(), "bin", "turnbook");
}

/** Turnbook's folder in the user's cache. */
export function cacheFolder(): string {
  const base = process.env.XDG_CACHE_HOME || join(home(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return join(base, "turnbook");
}
