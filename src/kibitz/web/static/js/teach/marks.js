// The wizard's steps in which points are tapped. Their work holds `marks`, each with its place `at` and a `name`.

import { h } from "../dom.js";
import { button, field, iconButton, range } from "../parts/widgets.js";
import { t, word } from "../words.js";
import { colourName } from "./colours.js";
import { tapper } from "./tapper.js";
import { edit as undoably } from "./undo.js";

const MOST_KINDS = 8;
const LEAST_AXES = 5;
const MOST_AXES = 24;

/**
 * `kind` has `most` marks, name(work, at), label(mark, index), marks(value) and value(marks), and perhaps minor,
 * lines, asks, crowded and controls.
 */
function marking(key, prompt, more, kind) {
  const tapsIn = more?.on ?? "photo";
  const draw = (work, lesson) => {
    const photo = lesson.work[tapsIn];
    const edit = (values, gesture) => undoably(work, { touched: true, ...values }, gesture);
    const tap = (at) => {
      if (work.marks.length >= kind.most) return false;
      edit({ marks: [...work.marks, { at, name: kind.name(work, at) }], selected: work.marks.length });
      return true;
    };
    const frame = lesson.work[more?.within]?.marks.map(({ at }) => at);
    const asked = work.marks.length < kind.most && kind.asks?.(work);
    return [
      tapper(photo, work, {
        tap,
        edit,
        frame,
        label: kind.label,
        minor: kind.minor,
        lines: kind.lines?.(work.marks) ?? [],
        asked,
        crowded: kind.crowded?.(work),
      }),
      h("div.chips.controls", kind.controls?.(work, edit)),
    ];
  };
  const propose = (work, value) => Object.assign(work, { marks: kind.marks(value), selected: 0 });
  return {
    key,
    prompt,
    tapsIn,
    ...more,
    fresh: () => ({ marks: [], selected: null }),
    draw,
    value: (work) => kind.value(work.marks),
    propose,
  };
}

const byName = {
  marks: (points) => Object.entries(points).map(([name, at]) => ({ name, at })),
  label: ({ name }) => word(name),
};
const asPoints = (marks) => Object.fromEntries(marks.map(({ name, at }) => [name.trim(), at]));

/** With `ordered` it matters which corner is the first. */
export function corners(key, prompt, more) {
  const turn = (work, edit) =>
    button(t("page_next_first_corner"), () => edit({ marks: [...work.marks.slice(1), work.marks[0]] }), "chip");
  return marking(key, prompt, more, {
    most: 4,
    name: () => "",
    label: (_, index) => String(index + 1),
    asks: ({ marks }) => t("page_tap_corner", { number: marks.length + 1 }),
    lines: (marks) =>
      range(marks.length === 4 ? 4 : Math.max(0, marks.length - 1)).map((index) => [
        marks[index],
        marks[(index + 1) % 4],
      ]),
    controls: (work, edit) => more?.ordered && work.marks.length === 4 && turn(work, edit),
    marks: (points) => points.map((at) => ({ at })),
    value: (marks) => (marks.length === 4 ? clockwise(marks.map(({ at }) => at)) : null),
  });
}

/** From the same first corner, in whatever order the others were tapped. */
function clockwise(points) {
  const [x, y] = [0, 1].map((axis) => points.reduce((total, at) => total + at[axis], 0) / points.length);
  const bearing = (at) => Math.atan2(at[1] - y, at[0] - x);
  const onwards = (at) => (bearing(at) - bearing(points[0]) + 2 * Math.PI) % (2 * Math.PI);
  return [...points].sort((one, other) => onwards(one) - onwards(other));
}

export function named(key, prompt, names, more) {
  const lacking = ({ marks }) => names.find((name) => marks.every((mark) => mark.name !== name));
  return marking(key, prompt, more, {
    ...byName,
    most: names.length,
    name: lacking,
    asks: (work) => t("page_tap_colour", { colour: lacking(work) }),
    value: (marks) => (marks.length === names.length ? asPoints(marks) : null),
  });
}

export function point(key, prompt, more) {
  return marking(key, prompt, more, {
    most: 1,
    name: () => "",
    label: () => t("page_spot"),
    marks: (at) => [{ at }],
    value: (marks) => marks[0]?.at ?? null,
  });
}

/** As many as the box has, each named after its colour until the owner names it otherwise. */
export function taps(key, prompt, more) {
  const distinct = (marks) =>
    new Set(marks.map(({ name }) => name.trim().toLowerCase()).filter(Boolean)).size === marks.length;
  const controls = (work, edit) => {
    const mark = work.marks[work.selected];
    const oninput = (event) =>
      edit({ marks: work.marks.with(work.selected, { ...mark, name: event.target.value }) }, `name ${work.selected}`);
    return (
      mark && [
        field(t("page_name"), h("input", { value: word(mark.name), maxlength: 40, oninput })),
        iconButton("close", t("page_remove", { what: word(mark.name) }), () =>
          edit({ marks: work.marks.filter((other) => other !== mark), selected: null }),
        ),
        !distinct(work.marks) && h("p.warning", t("page_names_differ")),
      ]
    );
  };
  return marking(key, prompt, more, {
    ...byName,
    most: MOST_KINDS,
    name: (work, at) =>
      colourName(
        document.querySelector(".canvas img"),
        at,
        work.marks.map(({ name }) => name),
      ),
    controls,
    value: (marks) => (marks.length >= 2 && distinct(marks) ? asPoints(marks) : null),
  });
}

/** Marks come in pairs: a number, then the far end of its line. Both bear the number as their name. */
export function axes(key, prompt, more) {
  const pairs = (marks) => range(Math.floor(marks.length / 2)).map((index) => marks.slice(2 * index, 2 * index + 2));
  const unused = (marks) => range(MOST_AXES + 1).find((index) => marks.every(({ name }) => name !== index + 1)) + 1;
  const nextNumber = ({ marks }) => (marks.length % 2 ? marks.at(-1).name : unused(marks));
  return marking(key, prompt, more, {
    most: 2 * MOST_AXES,
    name: nextNumber,
    label: ({ name }, index) => (index % 2 ? `→${name}` : String(name)),
    asks: (work) => t(work.marks.length % 2 ? "page_tap_line_end" : "page_tap_number", { number: nextNumber(work) }),
    crowded: (work) => !work.proposed || work.marks.length % 2 === 1, // one line often ends at another's number
    minor: (index) => index % 2 === 1,
    lines: pairs,
    controls: (work, edit) => work.selected !== null && axisControls(work, edit),
    marks: (found) => found.flatMap(({ number, from, to }) => [from, to].map((at) => ({ at, name: number }))),
    value(marks) {
      if (marks.length % 2 || marks.length < 2 * LEAST_AXES) return null;
      return pairs(marks).map(([from, to]) => ({ number: from.name, from: from.at, to: to.at }));
    },
  });
}

function axisControls({ marks, selected }, edit) {
  const { name } = marks[selected];
  const numbers = [...new Set(marks.map((mark) => mark.name))].sort((one, other) => one - other);
  const renamed = (rename) => edit({ marks: marks.map((mark) => ({ ...mark, name: rename(mark.name) })) });
  const [place, count] = [numbers.indexOf(name), numbers.length];
  const onchange = ({ target }) => {
    const wanted = target.valueAsNumber;
    if (target.validity.valid) renamed((old) => (old === name ? wanted : old === wanted ? name : old));
  };
  return [
    field(
      t("page_number"),
      h("input", { type: "number", min: 0, max: 99, required: true, value: name, onchange }),
      "unseen",
    ),
    button(
      t("page_count_from_here"),
      () => renamed((old) => numbers[(numbers.indexOf(old) - place + count) % count]),
      "chip",
    ),
    button(t("page_count_other_way"), () => renamed((old) => numbers[(count - numbers.indexOf(old)) % count]), "chip"),
    iconButton("close", t("page_remove", { what: name }), () =>
      edit({ marks: marks.filter((mark) => mark.name !== name), selected: null }),
    ),
  ];
}
