import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmdirSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { unlessMissing } from "../failure.ts";
import { writeUserFile } from "../user-file.ts";
import { type GitHook, hasBlock, isShellScript, NEW_SCRIPT, withBlock, withoutBlock } from "./git-hook-script.ts";
import { shellWord } from "./hook-line.ts";

const MAX_SCRIPT_BYTES = 2 ** 20;

/** A hook's bytes as text, one character each. Empty for a symlink, a huge file or none: we never edit those. */
export function readScript(file: string): string {
  const stat = unlessMissing(() => lstatSync(file));
  return stat?.isFile() && stat.size < MAX_SCRIPT_BYTES ? readFileSync(file, "latin1") : "";
}

/** Whether `file` holds our lines and can be run. */
export function callsTurnbook(file: string): boolean {
  return hasBlock(readScript(file)) && isExecutable(file);
}

/** Whether our lines can go into `file` where it is: it is an executable shell script, or does not exist yet. */
export function takesBlock(file: string): boolean {
  return !exists(file) || (isShellScript(readScript(file)) && isExecutable(file));
}

/** Whether `file` is missing, or is one that Turnbook made and nobody added to. */
export function isOnlyOurs(file: string): boolean {
  return !exists(file) || withoutBlock(readScript(file)) === NEW_SCRIPT;
}

/** Puts our lines into a hook file. One that cannot take them is moved aside and called from a new one. */
export function addToHook(file: string, hook: GitHook, block: string): boolean {
  if (!takesBlock(file)) removeFromHook(file, hook);
  const found = readScript(file);
  const script = withBlock(takesBlock(file) ? found || NEW_SCRIPT : moveAside(file, hook), block);
  if (script !== found) writeUserFile(file, Buffer.from(script, "latin1"), 0o755);
  return script !== found;
}

/** Takes our lines out of a hook file, and gives back what was there before. False when it had none. */
export function removeFromHook(file: string, hook: GitHook): boolean {
  const script = readScript(file);
  if (!hasBlock(script)) return false;
  const rest = withoutBlock(script);
  const kept = join(asideFolder(dirname(file)), hook);
  if (rest === callerOfKept(dirname(file), hook) && exists(kept)) renameSync(kept, file);
  else if (rest === NEW_SCRIPT) rmSync(file);
  else writeUserFile(file, Buffer.from(rest, "latin1"));
  return true;
}

/**
 * Gives the hooks that were moved aside links to their old neighbours, since scripts find helpers beside themselves.
 * The folder goes when it holds no hook any more.
 */
export function linkNeighbours(folder: string): void {
  const aside = asideFolder(folder);
  const names = unlessMissing(() => readdirSync(aside));
  if (!names) return;
  const links = names.filter((name) => leadsTo(join(aside, name), join(folder, name)));
  for (const name of links) rmSync(join(aside, name));
  if (links.length === names.length) return rmdirSync(aside);
  for (const name of unlessMissing(() => readdirSync(folder)) ?? []) {
    if (!exists(join(aside, name))) symlinkSync(join("..", basename(folder), name), join(aside, name));
  }
}

/** Beside the hooks folder, so that a moved hook keeps its name and its relative paths and symlinks still hold. */
function asideFolder(folder: string): string {
  return `${folder}.turnbook`;
}

function moveAside(file: string, hook: GitHook): string {
  const kept = join(asideFolder(dirname(file)), hook);
  mkdirSync(dirname(kept), { recursive: true });
  // Something overwrote our caller of an earlier hook. That hook no longer runs, but it is not ours to delete.
  if (exists(kept) && !leadsTo(kept, file)) renameSync(kept, `${kept}.replaced-${Date.now()}`);
  renameSync(file, kept);
  return callerOfKept(dirname(file), hook);
}

function leadsTo(link: string, file: string): boolean {
  return lstatSync(link).isSymbolicLink() && join(dirname(link), readlinkSync(link)) === file;
}

function callerOfKept(folder: string, hook: GitHook): string {
  const kept = Buffer.from(shellWord(`/../${basename(asideFolder(folder))}/${hook}`)).toString("latin1");
  return `${NEW_SCRIPT}kept="\${0%/*}"${kept}\n[ ! -x "$kept" ] || "$kept" "$@" || exit\n`;
}

function exists(path: string): boolean {
  return unlessMissing(() => lstatSync(path)) !== null;
}

function isExecutable(file: string): boolean {
  return (lstatSync(file).mode & 0o100) !== 0;
}
