// @ts-check
// What the referee is waiting for, with what has just happened above it, and a question's picture and answers below.

import { sending } from "../commands.js";
import { h } from "../dom.js";
import { nameOf, t, titleOf, words } from "../words.js";
import { backToTop, fit } from "./fit.js";
import { latestNews, movesACard, newsText } from "./news.js";
import { photo } from "./pictures.js";
import { takeOver } from "./seats.js";
import { steady } from "./steady.js";
import { button } from "./widgets.js";

const LONG_TEXT = 66; // characters: three lines on a small phone
const VERY_LONG_TEXT = 160;
const FEW_CHOICES = 3;

/**
 * @param {any} view
 * @param {{answered?: boolean}} [options] `answered` where something else on the screen takes the answer
 */
export function banner(view, { answered = false } = {}) {
  const { question, match, camera } = view;
  const text = words(view.waiting);
  const length = text.length > VERY_LONG_TEXT ? "very-long" : text.length > LONG_TEXT && "long";
  const running = match && !match.over;
  const goal = running && !question && length !== "very-long" && match.goal && words(match.goal);
  return h(
    "section.waiting",
    {
      class: [
        question && "asks",
        question?.picture && "pictured",
        match?.over && !view.chosen && !question && "ended",
        length,
      ],
    },
    match && !view.chosen && headline(view),
    h("h1", { "aria-live": "polite", tabindex: length === "very-long" ? 0 : null }, text),
    question?.picture && questionPicture(view),
    question && !answered && view.you.admitted && answers(view),
    camera.fault && running && match.edition && h("p.aside", words(camera.fault)),
    goal && h("p.aside.goal", goal),
    question && backToTop(question.id),
  );
}

/** @param {any} view */
export const questionPicture = ({ question, waiting }) => fit(photo(`/question.jpg?${question.id}`, words(waiting)));

/** @param {any} view */
function answers({ question, match, you, waiting }) {
  const mayAnswer = question.only === null || question.only === you.seat || !match.players[question.only].has_phone;
  if (!mayAnswer) {
    const label = t("page_seat_phone_gone", { player: nameOf(match, question.only) });
    const mayTakeOver = you.seat === null && waiting.code !== "agree_to_takeover";
    return mayTakeOver && button(label, () => takeOver(match, question.only), "chip");
  }
  /** @type {(one: {choice: string, label: any}) => unknown} */
  const answer = ({ choice, label }) =>
    button(words(label), sending({ do: "answer", choice, question: question.id }, match), "big", {
      key: question.id + choice,
      ...steady("answer", match?.id, question.id),
    });
  return h(
    "div.choices.answers",
    { class: question.choices.length > FEW_CHOICES && "many" },
    question.choices.map(answer),
  );
}

/**
 * What has just happened, where a verdict outranks the remarks that came with it.
 * @param {any} view
 */
function headline({ match, news, waiting }) {
  const recent = latestNews(news);
  const verdict = recent.findLast(({ signal }) => signal === "right" || signal === "wrong");
  const told = recent.find(movesACard) ?? verdict ?? recent.at(-1);
  if (told?.message.code === "match_started" && match.goal) return null; // the goal has a line of its own
  const correction = recent.find(({ message }) => message.code.includes("corrected"));
  if (match.over && correction) return h("p.context", newsText(correction));
  if (!told || (match.over && told.signal !== "ask")) return h("p.context", titleOf(match));
  if (words(waiting).includes(words(told.message))) return null; // a foul, which the prompt repeats
  return h("p.context", { class: `told-${told.signal}` }, newsText(told));
}
