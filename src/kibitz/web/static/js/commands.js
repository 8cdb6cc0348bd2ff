// Commands that are safe to repeat, and requests that may need the owner's PIN.

import { attempt, forgetResources, request } from "./api.js";
import { requestView } from "./live.js";
import { askText } from "./parts/dialog.js";
import { state } from "./state.js";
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

/** The match with the step that this page shows now. Only the table's view has one, and a kept sheet does not. */
export const asShown = (match) => (state.view.match?.id === match.id ? state.view.match : match);

/** A click handler. The second half of a double tap would act on what the first has brought about. */
export const sending = (command, match) => (event) => event.detail < 2 && send(command, match);

const askPin = () => askText(t("page_enter_pin"), { pin: true, hint: t("page_pin_forgotten") });

export async function sendWithPin(command, match) {
  const pin = await askPin();
  if (pin !== null)
    await attempt(() => requestView("POST", "/commands", { ...command, match: match.id }, { "X-Kibitz-Pin": pin }));
}

/** Resolves to the answer, or to null if it was refused or the PIN was not given. */
export async function asOwner(method, path, body) {
  let answer = null;
  await attempt(async () => {
    const needed = (await request("GET", "/settings")).has_pin;
    const pin = needed ? await askPin() : "";
    if (pin !== null) answer = await request(method, path, body, needed ? { "X-Kibitz-Pin": pin } : {});
    forgetResources();
  });
  return answer;
}
