// @ts-check
// Renaming a person, merging them into another, and deleting them.

import { Refused, attempt, request, resource, tell } from "../api.js";
import { asOwner } from "../commands.js";
import { h } from "../dom.js";
import { askText, closeDialog, confirm, openDialog } from "../parts/dialog.js";
import { button, field, form } from "../parts/widgets.js";
import { go } from "../state.js";
import { t } from "../words.js";
import { progress } from "./plays.js";

/** @import { Person } from "./shapes.js" */

/** @type {(view: any, person: Person) => unknown} */
export const personButtons = (view, person) =>
  h(
    "div.choices.person-changes",
    button(t("page_rename"), () => rename(person)),
    button(t("page_merge"), () => chooseOther(view, person)),
    button(t("page_delete"), () => forget(person), "danger"),
  );

/** @param {Person} person */
async function rename(person) {
  const name = await askText(t("page_name"), { value: person.name });
  if (!name) return;
  await attempt(async () => {
    try {
      await request("PATCH", `/people/${person.id}`, { name });
    } catch (error) {
      if (!(error instanceof Refused && error.reason.code === "name_taken")) throw error;
      await merge(person, await request("GET", `/people/${error.reason.values.person}`));
    }
  });
}

/** @type {(view: any, person: Person) => Promise<void>} */
async function chooseOther(view, person) {
  const other = await openDialog(t("page_merge_with", person), () => {
    /** @type {Person[]} */
    const people = resource("/people", progress(view)).data?.people ?? [];
    const others = people.filter(({ id }) => id !== person.id);
    const options = [{ id: "", name: "" }, ...others].map(({ id, name }) => h("option", { key: id, value: id }, name));
    return form(
      (/** @type {{ into: string }} */ { into }) =>
        closeDialog(/** @type {any} */ (others.find(({ id }) => id === into))),
      field(t("page_person"), h("select", { name: "into", required: true }, options), "unseen"),
      h("button.primary", t("page_ok")),
    );
  });
  if (other) await merge(person, other);
}

/** @type {(person: Person, other: Person) => Promise<void>} */
async function merge(person, other) {
  const names = { name: person.name, other: other.name };
  const isSure = await openDialog(t("page_merge_sure", names), () => [
    h("p", t("page_merge_how", names)),
    h(
      "div.choices",
      button(t("page_cancel"), () => closeDialog()),
      button(t("page_merge"), () => closeDialog(/** @type {any} */ (true)), "danger"),
    ),
  ]);
  if (!isSure || !(await asOwner("POST", `/people/${person.id}/merge`, { into: other.id }))) return;
  location.replace(`#/person/${other.id}`);
  tell(t("page_merged", names));
}

/** @param {Person} person */
async function forget(person) {
  if (!(await confirm(t("page_forget_sure", person), t("page_delete")))) return;
  go("/history/people");
  await asOwner("DELETE", `/people/${person.id}`);
}
