import { Failure, messageOf } from "../failure.ts";
import { readUserFile } from "../user-file.ts";
import { type ConfigEntry, holdsEntries, withEntries, withoutEntries } from "./config-entries.ts";
import { applyEdit, type Edit, revertEdit } from "./reversible-edit.ts";

export type { ConfigEntry };

/** Our entries in an agent's settings file, or a whole file of ours, which is known by naming the linked executable. */
export type ConfigFile = { file: string; entries: ConfigEntry[] } | { file: string; content: string };

export type ConfigState = "installed" | "outdated" | "missing" | { unreadable: string };

/** Puts our hooks into an agent's configuration. A file that cannot take them is a Failure, and is left untouched. */
export function installConfig(config: ConfigFile, undoFolder: string): "added" | "updated" | "unchanged" {
  const state = configState(config);
  if (!applyEdit(editOf(config), undoFolder)) return "unchanged";
  return state === "outdated" ? "updated" : "added";
}

/** Takes our hooks out, with the files and folders that were made for them. False when there were none. */
export function removeConfig(config: ConfigFile, undoFolder: string): boolean {
  return revertEdit(editOf(config), undoFolder);
}

/** Whether the configuration holds our hooks as this version writes them. */
export function configState(config: ConfigFile): ConfigState {
  try {
    const text = readUserFile(config.file);
    if (text === null) return "missing";
    if (editOf(config).add(text) === text) return "installed";
    return "content" in config || holdsEntries(text, config.entries) ? "outdated" : "missing";
  } catch (error) {
    return { unreadable: messageOf(error) };
  }
}

function editOf(config: ConfigFile): Edit {
  const { file } = config;
  if ("entries" in config) {
    return {
      file,
      add: (text) => withEntries(text ?? "", config.entries, file),
      strip: (text, before) => withoutEntries(text, config.entries, file, before),
    };
  }
  // Git may have checked the file out with CRLF.
  const isCurrent = (text: string) => text.replaceAll("\r\n", "\n") === config.content;
  const isOurFile = (text: string) => isCurrent(text) || /\.turnbook\W+bin\W+turnbook/.test(text);
  return {
    file,
    add(text) {
      if (text === null || isOurFile(text)) return text !== null && isCurrent(text) ? text : config.content;
      throw new Failure(`${file} was not written by Turnbook; rename it and try again`);
    },
    strip: (text) => isOurFile(text) ? null : text,
  };
}
