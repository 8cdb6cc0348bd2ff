// Walks the owner through a game's steps, with what kibitz finds by itself already filled in.
//
// A step has a key, a prompt, fresh(), draw(work, lesson, tools), value(work) (null until it is complete) and perhaps
// propose(work, value). Its work is `touched` once the owner has changed it, and is then never proposed over.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { doorCard } from "../parts/admission.js";
import { confirm } from "../parts/dialog.js";
import { button, field, iconButton } from "../parts/widgets.js";
import { change, go } from "../state.js";
import { t, word } from "../words.js";
import { COURSES } from "./courses.js";
import { discardDraft, keptDraft } from "./drafts.js";
import { busily, fieldAtFault, progressAndRefusal } from "./refusals.js";
import { edit } from "./undo.js";

const courseOf = ({ game, edition }) => (edition ? COURSES[game].further : COURSES[game]);
const draftName = ({ game, edition }) => `teach/${game}/${edition ?? ""}`;

export function wizardScreen(view, game, edition) {
  const course = Object.hasOwn(COURSES, game) && courseOf({ game, edition });
  if (!course) return h("h1", t("no_such_edition"));
  const title = edition ? t(course.label) : t("page_teach", { game });
  if (!view.you.admitted) return [h("h1", title), doorCard(view)];
  const lesson = keptDraft(draftName({ game, edition }), () => ({ game, edition, index: 0, work: {}, name: "" }));
  if (!lesson) return h("h1", title);
  const steps = stepsOf(lesson);
  const step = steps[lesson.index];
  const backTo = (index) => change(lesson, { index: Math.min(index, lesson.index) });
  const back = () => (lesson.index ? backTo(lesson.index - 1) : go("/editions"));
  const discard = async () =>
    (await confirm(t("page_discard_lesson_sure"), t("page_discard"))) && discardDraft(draftName(lesson));
  const address = location.hash;
  // The phone's own back button goes back a step too.
  window.onpopstate = (event) => location.hash === address && event.state && backTo(event.state.step);
  if (!history.state) history.replaceState({ step: lesson.index }, "");
  return [
    h(
      "div.row.lesson",
      iconButton("west", t("page_back"), back),
      h("h1", title),
      lesson.work.photo?.photo && iconButton("close", t("page_discard_lesson"), discard),
    ),
    h("progress", {
      max: steps.length + 1,
      value: lesson.index + 1,
      "aria-label": t("page_step", { number: lesson.index + 1, of: steps.length + 1 }),
    }),
    progressAndRefusal(lesson),
    h("div.stack.step", { key: lesson.index }, step ? stepCard(view, lesson, step) : lastCard(lesson)),
  ];
}

const workOf = (lesson, step) => (lesson.work[step.key] ??= step.fresh());

function valueOf(lesson, step) {
  const work = workOf(lesson, step);
  return work.skipped ? null : step.value(work);
}

/** Without those that depend on a step which was skipped. */
function stepsOf(lesson) {
  const { steps } = courseOf(lesson);
  const stepOf = (key) => steps.find((step) => step.key === key);
  const given = (key) => key === undefined || valueOf(lesson, stepOf(key)) !== null;
  return steps.filter((step) => given(step.on) && given(step.needs));
}

function documentOf(lesson, steps) {
  const fields = steps.map((step) => [step.key, valueOf(lesson, step)]).filter(([, value]) => value !== null);
  return { game: lesson.game, ...Object.fromEntries(fields) };
}

function stepCard(view, lesson, step) {
  const work = workOf(lesson, step);
  const next = (skipped) => () =>
    busily(lesson, async () => {
      Object.assign(work, { skipped, carried: false, retaking: false });
      await attempt(() => propose(lesson)); // without a proposal the owner can still tap
      lesson.index += 1;
      history.pushState({ step: lesson.index }, "");
      scrollTo(0, 0);
    });
  const findAnew = () =>
    busily(lesson, async () => {
      const found = await proposal(lesson, lesson.index);
      edit(work, { proposed: false, touched: false, carried: false, ...found });
    });
  return [
    h("p.prompt", t(step.prompt)),
    work.proposed && !work.touched && h("p.found", t("page_proposed")),
    work.carried &&
      h("div.row.spread", h("p.found", t("page_taps_kept")), button(t("page_find_anew"), findAnew, "chip small")),
    step.draw(work, lesson, { view, steps: courseOf(lesson).steps }),
    h(
      "div.choices.onward",
      step.optional && button(t("page_skip_step"), next(true), null, { disabled: lesson.busy }),
      button(t("page_next"), next(false), "primary", { disabled: lesson.busy || step.value(work) === null }),
    ),
  ];
}

/** Fresh work for that step, with what kibitz finds from the steps before it. */
async function proposal(lesson, index) {
  const steps = stepsOf(lesson);
  const [step, work] = [steps[index], steps[index].fresh()];
  const found = await request("POST", "/teaching/proposal", documentOf(lesson, steps.slice(0, index)));
  if (!found[step.key]) return work;
  step.propose(work, found[step.key]);
  return { ...work, proposed: true };
}

async function propose(lesson) {
  const coming = stepsOf(lesson)[lesson.index + 1];
  if (!coming?.propose || workOf(lesson, coming).touched) return;
  lesson.work[coming.key] = await proposal(lesson, lesson.index + 1);
}

function lastCard(lesson) {
  const usual = t("page_our_box", { game: word(lesson.game) });
  const learn = async () => {
    const steps = stepsOf(lesson);
    const document = { ...documentOf(lesson, steps), name: lesson.name.trim() || usual };
    const refusal = await busily(lesson, async () => {
      const path = lesson.edition ? `/editions/${lesson.edition}/lessons` : "/editions";
      const taught = await request("POST", path, document);
      go(`/trial/${taught.id}`);
      discardDraft(draftName(lesson));
    });
    const index = steps.findIndex(({ key }) => refusal && key === fieldAtFault(refusal, document));
    if (index >= 0) change(lesson, { index });
  };
  const oninput = (event) => change(lesson, { name: event.target.value });
  return [
    h("p.prompt", t("page_teach_ready")),
    !lesson.edition &&
      field(t("page_name"), h("input", { value: lesson.name, placeholder: usual, maxlength: 40, oninput })),
    button(t("page_learn"), learn, "primary big", { disabled: lesson.busy }),
  ];
}
