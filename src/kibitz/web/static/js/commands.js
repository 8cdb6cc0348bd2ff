// Commands that are safe to repeat, and requests that may need the owner's PIN.

import { attempt, forgetResources, request } from "./api.js";
import { requestView } from "./live.js";
import { askText } from "./parts/dialog.js";
import { t } from "./words.js";

const TRIES = 3;
const RETRY_MS = 700;
const onTheirWay = new Set();

/** Sends a command, for `match` if one is given. Resolves to whether it was carried out. */
export async function send(command, match) {
  const text = JSON.stringify(command);
  if (onTheirWay.has(text)) return false;
  onTheirWay.add(text);
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const done = await attempt(() => deliver({ ...command, id, match: match?.id, step: match?.step }));
  onTheirWay.delete(text);
  return done;
}

async function deliver(command) {
  for (let tries = 1; ; tries += 1) {
    try {
      return await requestView("POST", "/commands", command);
    } catch (error) {
      if (error.reason?.code !== "page_unreachable" || tries === TRIES) throw error;
      await new Promise((resume) => setTimeout(resume, RETRY_MS));
    }
  }
}

/** A click handler. The second half of a double tap would act on what the first has brought about. */
export const sending = (command, match) => (event) => event.detail < 2 && send(command, match);

/** Resolves to the answer, or to null if it was refused or the PIN was not given. */
export async function asOwner(method, path, body) {
  let answer = null;
  await attempt(async () => {
    const needed = (await request("GET", "/settings")).has_pin;
    const pin = needed ? await askText(t("page_enter_pin"), { pin: true }) : "";
    if (pin !== null) answer = await request(method, path, body, needed ? { "X-Kibitz-Pin": pin } : {});
    forgetResources();
  });
  return answer;
}
