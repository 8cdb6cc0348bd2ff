// Says verdicts and questions aloud. Browsers speak only after a tap, so it is switched on anew at each visit.

import { change } from "./state.js";
import { t, words } from "./words.js";

export const speech = { possible: "speechSynthesis" in window, on: false };

export function toggleSpeech() {
  change(speech, { on: !speech.on });
  if (speech.on) speak(t("page_speech_on"));
  else speechSynthesis.cancel();
}

export function announce(before, view) {
  if (!speech.on || !before) return;
  const known = new Set(before.news.map((one) => JSON.stringify(one)));
  for (const one of view.news) if (!known.has(JSON.stringify(one))) speak(words(one.message));
  if (view.question && view.question.id !== before.question?.id) speak(words(view.waiting));
}

function speak(text) {
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang: document.documentElement.lang }));
}
