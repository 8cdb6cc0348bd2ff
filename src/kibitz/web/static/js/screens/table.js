// The table as it is now: choosing a game, or playing one.

import { cardCheck, misreadButton } from "../cards/in-play.js";
import { send, sending } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { doorCard } from "../parts/admission.js";
import { demoCard } from "../parts/demo.js";
import { icon } from "../parts/icons.js";
import { showMenu, showRules } from "../parts/menus.js";
import { photo } from "../parts/pictures.js";
import { takeOver } from "../parts/seats.js";
import { steady } from "../parts/steady.js";
import { badge, button, link, section } from "../parts/widgets.js";
import { quickCheckLink } from "../photos/check.js";
import { photographing } from "../photos/in-match.js";
import { matchReport } from "../photos/report.js";
import { nameOf, signed, t, titleOf, word, words } from "../words.js";
import { startForm } from "./start.js";

const NEWS_SHOWN = 3;
const SIGNS = { right: "right", wrong: "close", win: "crown" };

export function tableScreen(view) {
  const { match, chosen, you } = view;
  if (match && !(chosen && match.over)) return matchAtTable(view);
  if (chosen && you.admitted && !view.question) return [startForm(view), demoCard(view)];
  return [waiting(view), doorCard(view), you.admitted && gamePicker(), demoCard(view)];
}

/** The same, large and with nothing to tap. */
export function televisionScreen(view) {
  return tableScreen({ ...view, you: { ...view.you, admitted: false, seat: null, private: null }, television: true });
}

function matchAtTable(view) {
  const { match, you } = view;
  const game = GAMES[match.game];
  const check = cardCheck(view);
  // On a phone that shows the card, the banner's yes and no would be a second way to answer.
  const answersBelow = check && view.waiting.code === "card_in_doubt";
  return [
    waiting(answersBelow ? { ...view, you: { ...you, admitted: false } } : view),
    !game.placesCheck && check,
    !game.placesCheck && photographing(view),
    scoreboard(view, game),
    h(
      "div.columns",
      h("div.stack", match.over && you.admitted && afterTheEnd(match), demoCard(view), game.play(view, game.placesCheck && [check, photographing(view)])),
      h(
        "div.stack",
        view.news.length > 0 && section(null, h("ul.news", { "aria-live": "polite" }, newsOfMatch(view))),
        you.admitted && [tools(match), misreadButton(view), matchReport(view)],
        section(t("page_sheet"), game.sheet(match, you.admitted)),
        doorCard(view),
      ),
    ),
    match.over && you.admitted && [h("h2", t("page_another_game")), gamePicker()],
  ];
}

function waiting(view) {
  const { question, match, you, camera } = view;
  const mayAnswer =
    you.admitted &&
    question &&
    (question.only === null || question.only === you.seat || !match.players[question.only].has_phone);
  const choice = ({ choice, label }) =>
    button(words(label), sending({ do: "answer", choice, question: question.id }, match), "big", {
      key: question.id + choice,
      ...steady("answer", match?.id, question.id),
    });
  const asksConsent = view.waiting.code.startsWith("agree_to_");
  return h(
    "section.waiting",
    { class: [question && "asks", asksConsent && "consent", match?.over && !view.chosen && "ended"] },
    match && !view.chosen && h("p.context", headline(view)),
    h("h1", { "aria-live": "polite" }, words(view.waiting)),
    question?.picture &&
      h(
        "div",
        { key: question.id, mounted: () => scrollTo(0, 0) },
        photo(`/question.jpg?${question.id}`, words(view.waiting)),
      ),
    mayAnswer && h("div.choices", question.choices.map(choice)),
    asksConsent && h("span.unseen", { key: question?.id, mounted: () => scrollTo(0, 0) }),
    you.admitted &&
      question &&
      !mayAnswer &&
      you.seat === null &&
      view.waiting.code !== "agree_to_takeover" &&
      button(
        t("page_seat_phone_gone", { player: nameOf(match, question.only) }),
        () => takeOver(match, question.only),
        "chip",
      ),
    camera.fault && match?.edition && !match.over && h("p.context", words(camera.fault)),
  );
}

/** What has just happened, where a verdict outranks the remarks that came with it. */
function headline({ match, news }) {
  const recent = news.filter(({ batch }) => batch === news.at(-1).batch);
  const told = recent.findLast(({ signal }) => signal === "right" || signal === "wrong") ?? recent.at(-1);
  return match.over || !told ? titleOf(match) : newsText(told);
}

const newsText = ({ message, signal }) => [SIGNS[signal] && icon(SIGNS[signal]), words(message)];

function scoreboard({ match, lights, you }, game) {
  const tile = (player, seat) =>
    h(
      "li",
      { class: [`seat-${seat}`, lights[`seat${player.button}`] && "lit", match.resigned.includes(seat) && "gone"] },
      h("span.name", nameOf(match, seat)),
      h(
        "div.row",
        match.winners.includes(seat) ? icon("crown") : badge(seat),
        match.totals && h("strong.total", signed(match.totals[seat])),
        !match.totals && game.remark(match, seat),
      ),
      h("small", match.totals && game.remark?.(match, seat), you.seat === seat && h("em", t("page_you"))),
    );
  const style = { "--digits": Math.max(1, ...(match.totals ?? []).map((total) => signed(total).length)) };
  return h("ul.scoreboard", { "aria-label": t("page_players"), style }, match.players.map(tile));
}

function newsOfMatch({ news }) {
  const start = news.findLastIndex(({ message }) => message.code === "match_started");
  return news
    .slice(Math.max(start, news.length - NEWS_SHOWN, 0))
    .map((one) => h("li", { key: one.number }, newsText(one)));
}

function tools(match) {
  return h(
    "div.choices.tools",
    button([icon("undo"), t("page_undo")], sending({ do: "undo", entry: match.undo }, match), null, {
      disabled: match.undo === null,
      ...steady("undo", match.id, match.undo),
    }),
    button([icon("rules"), t("page_rules")], () => showRules(match.game)),
    button([icon("more"), t("page_more")], showMenu),
  );
}

function afterTheEnd(match) {
  return [
    button(
      t("page_rematch"),
      sending({ do: "rematch" }, match),
      "primary big",
      steady("rematch", match.id, match.step),
    ),
    h(
      "div.choices",
      link(t("page_review"), `#/match/${match.id}`),
      button(t("page_another_game"), () => document.querySelector(".games").scrollIntoView({ behavior: "smooth" })),
    ),
  ];
}

function gamePicker() {
  const tile = ([name, game]) =>
    button([game.art(), h("strong", word(name))], () => send({ do: "choose", game: name }), "tile");
  return [quickCheckLink(), h("div.tiles.games", Object.entries(GAMES).map(tile))];
}
