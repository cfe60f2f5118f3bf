/** How the user's repository reaches a remote, so that a repository of ours can reach it in the same way. */
import { Failure } from "../failure.ts";
import type { Repository } from "../git/repository.ts";
import { git, type GitOptions, tryGit } from "../git/run.ts";

/** What our repository calls the endpoint in hand. No setting of the user's is likely to mention it. */
export const ENDPOINT = "turnbook-endpoint";

/** One of a remote's URLs, as `insteadOf` and `pushInsteadOf` leave it. */
export interface Endpoint {
  url: string;
  /** False for a URL that is only fetched from. */
  takesPushes: boolean;
}

type Setting = [key: string, value: string];

const TRANSPORT_KEY = /^((credential|http|ssh|protocol)\.|core\.(sshcommand|askpass|gitproxy)$)/;
const REMOTE_KEYS = ["proxy", "proxyauthmethod", "uploadpack", "receivepack", "vcs", "serveroption"];

/** The remote's URLs, the one for fetching first. */
export function endpointsOf({ root }: Repository, remote: string): Endpoint[] {
  const urls = (...options: string[]) => tryGit(["remote", "get-url", ...options, "--", remote], { cwd: root });
  const [fetch, push] = [urls(), urls("--push", "--all")];
  if (fetch.status !== 0 || push.status !== 0) {
    const known = git(["remote"], { cwd: root }).split("\n").join(", ");
    throw new Failure(
      `this repository has no remote named ${remote}; ${
        known ? `choose from ${known}, or ` : ""
      }add it with \`git remote add\``,
    );
  }
  const pushUrls = push.stdout.toString().split("\n").filter(Boolean);
  return [...new Set([fetch.stdout.toString().replace(/\n$/, ""), ...pushUrls])]
    .map((url) => ({ url, takesPushes: pushUrls.includes(url) }));
}

/** A URL without the password or token that it may carry. */
export function shownUrl(url: string): string {
  return url.replace(/^(https?:\/\/)[^/]*@/, "$1").replace(/^(\w[\w+.-]*:\/\/[^/:@]*):[^/]*@/, "$1@");
}

/**
 * The variables under which git, run as `ours` says, knows the endpoint as {@link ENDPOINT} and has the user's
 * credential, ssh and http settings for it. They stay out of arguments and files, since they may be secret.
 */
export function endpointVariables(
  { root }: Repository,
  ours: GitOptions,
  remote: string,
  { url }: Endpoint,
): Record<string, string> {
  const theirs = settingsOf({ cwd: root });
  // Global settings are there already, and a header that is given twice is sent twice.
  const inherited = settingsOf(ours).filter(([key]) => TRANSPORT_KEY.test(key));
  const transport = theirs.filter(([key, value]) => {
    const at = inherited.findIndex((setting) => setting[0] === key && setting[1] === value);
    return TRANSPORT_KEY.test(key) && (at < 0 || !inherited.splice(at, 1));
  });
  const own = theirs.flatMap(([key, value]) =>
    REMOTE_KEYS.filter((name) => key === `remote.${remote}.${name}`)
      .map((name): Setting => [`remote.${ENDPOINT}.${name}`, value])
  );
  // Through an alias, because git rewrites a URL only once and this one has been rewritten already.
  const alias: Setting[] = [[`remote.${ENDPOINT}.url`, `${ENDPOINT}:`], [`url.${url}.insteadOf`, `${ENDPOINT}:`]];

  const settings = [...transport, ...own, ...alias];
  const first = Number(process.env.GIT_CONFIG_COUNT) || 0;
  return Object.fromEntries([
    ["GIT_CONFIG_COUNT", String(first + settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ]);
}

function settingsOf(options: GitOptions): Setting[] {
  return git(["config", "--null", "--list"], options).split("\0").slice(0, -1).map((entry) => {
    const [key, ...lines] = entry.split("\n");
    return [key!, lines.length > 0 ? lines.join("\n") : "true"];
  });
}
