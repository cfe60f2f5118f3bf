import { expect, test } from "bun:test";
import { decodeTime, isValid } from "ulid";
import { nextId } from "../../adapters/store/next-id.ts";
import { storePaths } from "../../adapters/store/paths.ts";
import { Store } from "../../adapters/store/store.ts";
import { Sandbox } from "../support/sandbox.ts";

test("an id is a ULID of the present time, as the reference library reads it", () => {
  const store = new Store(storePaths(`${new Sandbox().repo}/.git`), 1000);
  const before = Date.now();
  const id = nextId(store);
  expect(isValid(id)).toBe(true);
  expect(decodeTime(id)).toBeWithin(before, Date.now() + 1);
  expect(nextId(store).slice(10)).not.toBe(id.slice(10));
  store.close();
});
