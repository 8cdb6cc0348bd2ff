// The table as it is now: choosing a game, or playing one.

import { cardCheck, misreadButton } from "../cards/in-play.js";
import { send, sending } from "../commands.js";
import { h } from "../dom.js";
import { GAMES } from "../games/index.js";
import { openPads } from "../pad/list.js";
import { doorCard } from "../parts/admission.js";
import { banner } from "../parts/banner.js";
import { demoCard, demoPicture, demoVisitor } from "../parts/demo.js";
import { backToTop } from "../parts/fit.js";
import { icon } from "../parts/icons.js";
import { showMenu, showRules } from "../parts/menus.js";
import { newsCard } from "../parts/news.js";
import { warnings } from "../parts/notices.js";
import { podium, scoreboard } from "../parts/standings.js";
import { steady } from "../parts/steady.js";
import { button, link, section } from "../parts/widgets.js";
import { quickCheckLink } from "../photos/check.js";
import { photoAdvice, photographing } from "../photos/in-match.js";
import { matchReport } from "../photos/report.js";
import { go } from "../state.js";
import { t, word } from "../words.js";
import { startForm } from "./start.js";

export const showsMatch = ({ match, chosen }) => Boolean(match && !(chosen && match.over));

export function tableScreen(view) {
  const { chosen, you } = view;
  if (showsMatch(view)) return h("div.columns.playing", stage(view), belowTheStage(view));
  if (chosen && you.admitted && !view.question) return [warnings(view), startForm(view), demoCard(view)];
  return [warnings(view), banner(view), doorCard(view), you.admitted && gamePicker(), demoCard(view)];
}

/** One screen, with all that the players need now. The picture takes the room that the rest leaves. */
function stage(view) {
  const { match, you, question } = view;
  const game = GAMES[match.game];
  const check = !asksSomethingElse(view) && cardCheck(view);
  const picture = () => (hasPodium(view) ? podium(match) : game.picture?.(view) || demoPicture(view));
  return h(
    "div.stage",
    { class: [check && "checking", view.demo && "simulated"] },
    backToTop([match.id, match.over]),
    you.admitted && tools(match),
    warnings(view),
    hasScoreboard(view) && scoreboard(view),
    // On a phone that shows the card, the banner's yes and no would be a second way to answer.
    banner(view, { answered: Boolean(check) }),
    check || (!question?.picture && picture()),
    photographing(view),
    !check && demoVisitor(view),
    match.over ? you.admitted && !question && afterTheEnd(match) : game.play(view, Boolean(check)),
  );
}

const asksSomethingElse = ({ question, waiting }) => Boolean(question) && waiting.code !== "card_in_doubt";
export const hasPodium = ({ match }) => match.winners.length > 0;
const hasScoreboard = (view) => !hasPodium(view) && !(GAMES[view.match.game].listsTotals && view.you.admitted);

function belowTheStage(view) {
  const { match, you } = view;
  const game = GAMES[match.game];
  return h(
    "div.stack",
    doorCard(view),
    asksSomethingElse(view) && cardCheck(view),
    game.extras?.(view),
    demoCard(view),
    section(t("page_sheet"), game.sheet(match, you.admitted)),
    newsCard(view),
    you.admitted && [photoAdvice(view), misreadButton(view), matchReport(view)],
    match.over && you.admitted && [h("h2", t("page_another_game")), gamePicker()],
  );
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
      "div.choices.small",
      link(t("page_review"), `#/match/${match.id}`),
      button(t("page_another_game"), () => document.querySelector(".games").scrollIntoView({ behavior: "smooth" })),
    ),
  ];
}

function gamePicker() {
  const pick = (name, game) => () => (game.startsAt ? go(game.startsAt) : send({ do: "choose", game: name }));
  const tile = ([name, game]) => button([game.art(), h("strong", word(name))], pick(name, game), "tile");
  return [quickCheckLink(), h("div.tiles.games", Object.entries(GAMES).map(tile)), openPads()];
}
