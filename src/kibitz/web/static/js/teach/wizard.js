// Walks the owner through a game's steps, with what kibitz finds by itself already filled in.
//
// A step has a key, a prompt, fresh(), draw(work, lesson, tools), value(work) (null until it is complete) and perhaps
// propose(work, value). Its work is `touched` once the owner has changed it, and is then never proposed over.

import { attempt, request } from "../api.js";
import { h } from "../dom.js";
import { doorCard } from "../parts/admission.js";
import { button, field, iconButton } from "../parts/widgets.js";
import { change, go, scratch } from "../state.js";
import { t, word } from "../words.js";
import { COURSES } from "./courses.js";

const lessonFor = scratch(() => ({ index: 0, work: {}, name: "", busy: false }));

export function wizardScreen(view, game, edition) {
  const course = Object.hasOwn(COURSES, game) && (edition ? COURSES[game].further : COURSES[game]);
  if (!course) return h("h1", t("no_such_edition"));
  const title = edition ? t(course.label) : t("page_teach", { game });
  if (!view.you.admitted) return [h("h1", title), doorCard(view)];
  const lesson = Object.assign(lessonFor(location.hash), { game, edition, course });
  const steps = stepsOf(lesson);
  const step = steps[lesson.index];
  const backTo = (index) => change(lesson, { index: Math.min(index, lesson.index) });
  const back = () => (lesson.index ? backTo(lesson.index - 1) : go("/editions"));
  const address = location.hash;
  // The phone's own back button goes back a step too.
  window.onpopstate = (event) => location.hash === address && backTo(event.state?.step ?? 0);
  return [
    h("div.row.lesson", iconButton("west", t("page_back"), back), h("h1", title)),
    h("progress", {
      max: steps.length + 1,
      value: lesson.index + 1,
      "aria-label": t("page_step", { number: lesson.index + 1, of: steps.length + 1 }),
    }),
    h("div.stack.step", { key: lesson.index }, step ? stepCard(view, lesson, step) : lastCard(lesson)),
    lesson.busy && h("p.busy", { role: "status" }, t("page_looking")),
  ];
}

const workOf = (lesson, step) => (lesson.work[step.key] ??= step.fresh());

function valueOf(lesson, step) {
  const work = workOf(lesson, step);
  return work.skipped ? null : step.value(work);
}

/** Without those that depend on a step which was skipped. */
function stepsOf(lesson) {
  const stepOf = (key) => lesson.course.steps.find((step) => step.key === key);
  const given = (key) => key === undefined || valueOf(lesson, stepOf(key)) !== null;
  return lesson.course.steps.filter((step) => given(step.on) && given(step.needs));
}

function documentOf(lesson, steps) {
  const fields = steps.map((step) => [step.key, valueOf(lesson, step)]).filter(([, value]) => value !== null);
  return { game: lesson.game, ...Object.fromEntries(fields) };
}

async function busily(lesson, work) {
  change(lesson, { busy: true });
  await attempt(work);
  change(lesson, { busy: false });
}

function stepCard(view, lesson, step) {
  const work = workOf(lesson, step);
  const next = (skipped) => () =>
    busily(lesson, async () => {
      work.skipped = skipped;
      await attempt(() => propose(lesson)); // without a proposal the owner can still tap
      lesson.index += 1;
      history.pushState({ step: lesson.index }, "");
      scrollTo(0, 0);
    });
  const tools = { view, busily: (job) => busily(lesson, job) };
  return [
    h("p.prompt", t(step.prompt)),
    work.proposed && !work.touched && h("p.found", t("page_proposed")),
    step.draw(work, lesson, tools),
    h(
      "div.choices.onward",
      step.optional && button(t("page_skip_step"), next(true), null, { disabled: lesson.busy }),
      button(t("page_next"), next(false), "primary", { disabled: lesson.busy || step.value(work) === null }),
    ),
  ];
}

async function propose(lesson) {
  const steps = stepsOf(lesson);
  const coming = steps[lesson.index + 1];
  if (!coming?.propose || workOf(lesson, coming).touched) return;
  const found = await request("POST", "/teaching/proposal", documentOf(lesson, steps.slice(0, lesson.index + 1)));
  const work = (lesson.work[coming.key] = coming.fresh());
  if (!found[coming.key]) return;
  coming.propose(work, found[coming.key]);
  work.proposed = true;
}

function lastCard(lesson) {
  const usual = t("page_our_box", { game: word(lesson.game) });
  const learn = () =>
    busily(lesson, async () => {
      const path = lesson.edition ? `/editions/${lesson.edition}/lessons` : "/editions";
      const taught = await request("POST", path, {
        ...documentOf(lesson, stepsOf(lesson)),
        name: lesson.name.trim() || usual,
      });
      lessonFor("done");
      go(`/trial/${taught.id}`);
    });
  const oninput = (event) => change(lesson, { name: event.target.value });
  return [
    h("p.prompt", t("page_teach_ready")),
    !lesson.edition &&
      field(t("page_name"), h("input", { value: lesson.name, placeholder: usual, maxlength: 40, oninput })),
    button(t("page_learn"), learn, "primary big", { disabled: lesson.busy }),
  ];
}
