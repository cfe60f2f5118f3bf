/** Where the page's data comes from: its server, or the snapshot inside it. */
import type { Message } from "../../agents/agent.ts";
import { patched, type TranscriptUpdate, type Update, updated } from "../delta.ts";
import { EMPTY_VIEW, type Snapshot, type View } from "../view.ts";

export type Connection = "live" | "disconnected" | "snapshot";

export interface Source {
  /** Shows a session from now on. Null is the default one. */
  open(session: number | null): void;
  transcript(lane: number): Promise<Message[]>;
}

type Listener = (view: View, connection: Connection) => void;

export function snapshotSource({ views, transcripts }: Snapshot, listener: Listener): Source {
  return {
    open: (session) => listener(views.find(({ heading }) => heading.shown === session) ?? views[0]!, "snapshot"),
    transcript: (lane) => Promise.resolve(transcripts[lane] ?? []),
  };
}

export function liveSource(listener: Listener): Source {
  const address = (path: string, query: string) => `${path}${location.search}&${query}`;
  const transcripts = new Map<number, { version: number; messages: Message[] }>();
  let stream: EventSource | undefined;
  let view = EMPTY_VIEW;
  let wanted: number | null = null;

  function open(session: number | null): void {
    wanted = session;
    stream?.close();
    stream = new EventSource(address("/updates", `session=${session ?? ""}`));
    // Each connection starts from nothing, also one that the browser makes again by itself.
    let isFirst = true;
    stream.onopen = () => isFirst = true;
    stream.onmessage = ({ data }) => {
      view = updated(isFirst ? EMPTY_VIEW : view, JSON.parse(data) as Update);
      isFirst = false;
      wanted = view.heading.shown;
      listener(view, "live");
    };
    stream.onerror = () => listener(view, "disconnected");
  }

  // A hidden tab costs the server nothing, and leaves the browser's few connections to the visible ones.
  document.addEventListener("visibilitychange", () => document.hidden ? stream?.close() : open(wanted));

  async function transcript(lane: number): Promise<Message[]> {
    const known = transcripts.get(lane);
    const response = await fetch(address("/transcript", `lane=${lane}&version=${known?.version ?? ""}`));
    if (!response.ok) throw new Error(await response.text());
    const { version, patch } = await response.json() as TranscriptUpdate;
    const messages = patched(known?.messages ?? [], patch);
    transcripts.set(lane, { version, messages });
    return messages;
  }

  return { open, transcript };
}
